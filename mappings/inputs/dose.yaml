inputs:
  current_smoker:
    select: graded
    concepts: [smoking_status]
    grades: {smoker_current: "yes", smoker_former: "no", smoker_never: "no", smoker_not_current: "no"}
    diagnoses: {smoking_diagnosis: "yes", past_smoking_diagnosis: "no"}
    suggestions: {tobacco_use_diagnosis: "yes"}
