# Pregnancy keeps an inhaled steroid.
concepts:
  pregnancy:
    codes:
      icd-10-cm:
        "O09": Supervision of high risk pregnancy
        "O09.00": Supervision of pregnancy with history of infertility, unspecified trimester
        "O09.01": Supervision of pregnancy with history of infertility, first trimester
        "O09.02": Supervision of pregnancy with history of infertility, second trimester
        "O09.03": Supervision of pregnancy with history of infertility, third trimester
        "O09.10": Supervision of pregnancy with history of ectopic pregnancy, unspecified trimester
        "O09.11": Supervision of pregnancy with history of ectopic pregnancy, first trimester
        "O09.12": Supervision of pregnancy with history of ectopic pregnancy, second trimester
        "O09.13": Supervision of pregnancy with history of ectopic pregnancy, third trimester
        "O09.211": Supervision of pregnancy with history of pre-term labor, first trimester
        "O09.212": Supervision of pregnancy with history of pre-term labor, second trimester
        "O09.213": Supervision of pregnancy with history of pre-term labor, third trimester
        "O09.219": Supervision of pregnancy with history of pre-term labor, unspecified trimester
        "O09.291": Supervision of pregnancy with other poor reproductive or obstetric history, first trimester
        "O09.292": Supervision of pregnancy with other poor reproductive or obstetric history, second trimester
        "O09.293": Supervision of pregnancy with other poor reproductive or obstetric history, third trimester
        "O09.299": Supervision of pregnancy with other poor reproductive or obstetric history, unspecified trimester
        "O09.30": Supervision of pregnancy with insufficient antenatal care, unspecified trimester
        "O09.31": Supervision of pregnancy with insufficient antenatal care, first trimester
        "O09.32": Supervision of pregnancy with insufficient antenatal care, second trimester
        "O09.33": Supervision of pregnancy with insufficient antenatal care, third trimester
        "O09.40": Supervision of pregnancy with grand multiparity, unspecified trimester
        "O09.41": Supervision of pregnancy with grand multiparity, first trimester
        "O09.42": Supervision of pregnancy with grand multiparity, second trimester
        "O09.43": Supervision of pregnancy with grand multiparity, third trimester
        "O09.70": Supervision of high risk pregnancy due to social problems, unspecified trimester
        "O09.71": Supervision of high risk pregnancy due to social problems, first trimester
        "O09.72": Supervision of high risk pregnancy due to social problems, second trimester
        "O09.73": Supervision of high risk pregnancy due to social problems, third trimester
        "O09.811": Supervision of pregnancy resulting from assisted reproductive technology, first trimester
        "O09.812": Supervision of pregnancy resulting from assisted reproductive technology, second trimester
        "O09.813": Supervision of pregnancy resulting from assisted reproductive technology, third trimester
        "O09.819": Supervision of pregnancy resulting from assisted reproductive technology, unspecified trimester
        "O09.821": Supervision of pregnancy with history of in utero procedure during previous pregnancy, first trimester
        "O09.822": Supervision of pregnancy with history of in utero procedure during previous pregnancy, second trimester
        "O09.823": Supervision of pregnancy with history of in utero procedure during previous pregnancy, third trimester
        "O09.829": Supervision of pregnancy with history of in utero procedure during previous pregnancy, unspecified trimester
        "O09.891": Supervision of other high risk pregnancies, first trimester
        "O09.892": Supervision of other high risk pregnancies, second trimester
        "O09.893": Supervision of other high risk pregnancies, third trimester
        "O09.899": Supervision of other high risk pregnancies, unspecified trimester
        "O09.90": Supervision of high risk pregnancy, unspecified, unspecified trimester
        "O09.91": Supervision of high risk pregnancy, unspecified, first trimester
        "O09.92": Supervision of high risk pregnancy, unspecified, second trimester
        "O09.93": Supervision of high risk pregnancy, unspecified, third trimester
        "O09.A0": Supervision of pregnancy with history of molar pregnancy, unspecified trimester
        "O09.A1": Supervision of pregnancy with history of molar pregnancy, first trimester
        "O09.A2": Supervision of pregnancy with history of molar pregnancy, second trimester
        "O09.A3": Supervision of pregnancy with history of molar pregnancy, third trimester
        "O30.001": Twin pregnancy, unspecified number of placenta and unspecified number of amniotic sacs, first trimester
        "O30.002": Twin pregnancy, unspecified number of placenta and unspecified number of amniotic sacs, second trimester
        "O30.003": Twin pregnancy, unspecified number of placenta and unspecified number of amniotic sacs, third trimester
        "O30.009": Twin pregnancy, unspecified number of placenta and unspecified number of amniotic sacs, unspecified trimester
        "O30.011": Twin pregnancy, monochorionic/monoamniotic, first trimester
        "O30.012": Twin pregnancy, monochorionic/monoamniotic, second trimester
        "O30.013": Twin pregnancy, monochorionic/monoamniotic, third trimester
        "O30.019": Twin pregnancy, monochorionic/monoamniotic, unspecified trimester
        "O30.021": Conjoined twin pregnancy, first trimester
        "O30.022": Conjoined twin pregnancy, second trimester
        "O30.023": Conjoined twin pregnancy, third trimester
        "O30.029": Conjoined twin pregnancy, unspecified trimester
        "O30.031": Twin pregnancy, monochorionic/diamniotic, first trimester
        "O30.032": Twin pregnancy, monochorionic/diamniotic, second trimester
        "O30.033": Twin pregnancy, monochorionic/diamniotic, third trimester
        "O30.039": Twin pregnancy, monochorionic/diamniotic, unspecified trimester
        "O30.041": Twin pregnancy, dichorionic/diamniotic, first trimester
        "O30.042": Twin pregnancy, dichorionic/diamniotic, second trimester
        "O30.043": Twin pregnancy, dichorionic/diamniotic, third trimester
        "O30.049": Twin pregnancy, dichorionic/diamniotic, unspecified trimester
        "O30.091": Twin pregnancy, unable to determine number of placenta and number of amniotic sacs, first trimester
        "O30.092": Twin pregnancy, unable to determine number of placenta and number of amniotic sacs, second trimester
        "O30.093": Twin pregnancy, unable to determine number of placenta and number of amniotic sacs, third trimester
        "O30.099": Twin pregnancy, unable to determine number of placenta and number of amniotic sacs, unspecified trimester
        "O30.101": Triplet pregnancy, unspecified number of placenta and unspecified number of amniotic sacs, first trimester
        "O30.102": Triplet pregnancy, unspecified number of placenta and unspecified number of amniotic sacs, second trimester
        "O30.103": Triplet pregnancy, unspecified number of placenta and unspecified number of amniotic sacs, third trimester
        "O30.109": Triplet pregnancy, unspecified number of placenta and unspecified number of amniotic sacs, unspecified trimester
        "O30.111": Triplet pregnancy with two or more monochorionic fetuses, first trimester
        "O30.112": Triplet pregnancy with two or more monochorionic fetuses, second trimester
        "O30.113": Triplet pregnancy with two or more monochorionic fetuses, third trimester
        "O30.119": Triplet pregnancy with two or more monochorionic fetuses, unspecified trimester
        "O30.121": Triplet pregnancy with two or more monoamniotic fetuses, first trimester
        "O30.122": Triplet pregnancy with two or more monoamniotic fetuses, second trimester
        "O30.123": Triplet pregnancy with two or more monoamniotic fetuses, third trimester
        "O30.129": Triplet pregnancy with two or more monoamniotic fetuses, unspecified trimester
        "O30.131": Triplet pregnancy, trichorionic/triamniotic, first trimester
        "O30.132": Triplet pregnancy, trichorionic/triamniotic, second trimester
        "O30.133": Triplet pregnancy, trichorionic/triamniotic, third trimester
        "O30.139": Triplet pregnancy, trichorionic/triamniotic, unspecified trimester
        "O30.191": Triplet pregnancy, unable to determine number of placenta and number of amniotic sacs, first trimester
        "O30.192": Triplet pregnancy, unable to determine number of placenta and number of amniotic sacs, second trimester
        "O30.193": Triplet pregnancy, unable to determine number of placenta and number of amniotic sacs, third trimester
        "O30.199": Triplet pregnancy, unable to determine number of placenta and number of amniotic sacs, unspecified trimester
        "O30.201": Quadruplet pregnancy, unspecified number of placenta and unspecified number of amniotic sacs, first trimester
        "O30.202": Quadruplet pregnancy, unspecified number of placenta and unspecified number of amniotic sacs, second trimester
        "O30.203": Quadruplet pregnancy, unspecified number of placenta and unspecified number of amniotic sacs, third trimester
        "O30.209": Quadruplet pregnancy, unspecified number of placenta and unspecified number of amniotic sacs, unspecified trimester
        "O30.211": Quadruplet pregnancy with two or more monochorionic fetuses, first trimester
        "O30.212": Quadruplet pregnancy with two or more monochorionic fetuses, second trimester
        "O30.213": Quadruplet pregnancy with two or more monochorionic fetuses, third trimester
        "O30.219": Quadruplet pregnancy with two or more monochorionic fetuses, unspecified trimester
        "O30.221": Quadruplet pregnancy with two or more monoamniotic fetuses, first trimester
        "O30.222": Quadruplet pregnancy with two or more monoamniotic fetuses, second trimester
        "O30.223": Quadruplet pregnancy with two or more monoamniotic fetuses, third trimester
        "O30.229": Quadruplet pregnancy with two or more monoamniotic fetuses, unspecified trimester
        "O30.231": Quadruplet pregnancy, quadrachorionic/quadra-amniotic, first trimester
        "O30.232": Quadruplet pregnancy, quadrachorionic/quadra-amniotic, second trimester
        "O30.233": Quadruplet pregnancy, quadrachorionic/quadra-amniotic, third trimester
        "O30.239": Quadruplet pregnancy, quadrachorionic/quadra-amniotic, unspecified trimester
        "O30.291": Quadruplet pregnancy, unable to determine number of placenta and number of amniotic sacs, first trimester
        "O30.292": Quadruplet pregnancy, unable to determine number of placenta and number of amniotic sacs, second trimester
        "O30.293": Quadruplet pregnancy, unable to determine number of placenta and number of amniotic sacs, third trimester
        "O30.299": Quadruplet pregnancy, unable to determine number of placenta and number of amniotic sacs, unspecified trimester
        "O31.10X0": Continuing pregnancy after spontaneous abortion of one fetus or more, unspecified trimester, not applicable or unspecified
        "O31.10X1": Continuing pregnancy after spontaneous abortion of one fetus or more, unspecified trimester, fetus 1
        "O31.10X2": Continuing pregnancy after spontaneous abortion of one fetus or more, unspecified trimester, fetus 2
        "O31.10X3": Continuing pregnancy after spontaneous abortion of one fetus or more, unspecified trimester, fetus 3
        "O31.10X4": Continuing pregnancy after spontaneous abortion of one fetus or more, unspecified trimester, fetus 4
        "O31.10X5": Continuing pregnancy after spontaneous abortion of one fetus or more, unspecified trimester, fetus 5
        "O31.10X9": Continuing pregnancy after spontaneous abortion of one fetus or more, unspecified trimester, other fetus
        "O31.11X0": Continuing pregnancy after spontaneous abortion of one fetus or more, first trimester, not applicable or unspecified
        "O31.11X1": Continuing pregnancy after spontaneous abortion of one fetus or more, first trimester, fetus 1
        "O31.11X2": Continuing pregnancy after spontaneous abortion of one fetus or more, first trimester, fetus 2
        "O31.11X3": Continuing pregnancy after spontaneous abortion of one fetus or more, first trimester, fetus 3
        "O31.11X4": Continuing pregnancy after spontaneous abortion of one fetus or more, first trimester, fetus 4
        "O31.11X5": Continuing pregnancy after spontaneous abortion of one fetus or more, first trimester, fetus 5
        "O31.11X9": Continuing pregnancy after spontaneous abortion of one fetus or more, first trimester, other fetus
        "O31.12X0": Continuing pregnancy after spontaneous abortion of one fetus or more, second trimester, not applicable or unspecified
        "O31.12X1": Continuing pregnancy after spontaneous abortion of one fetus or more, second trimester, fetus 1
        "O31.12X2": Continuing pregnancy after spontaneous abortion of one fetus or more, second trimester, fetus 2
        "O31.12X3": Continuing pregnancy after spontaneous abortion of one fetus or more, second trimester, fetus 3
        "O31.12X4": Continuing pregnancy after spontaneous abortion of one fetus or more, second trimester, fetus 4
        "O31.12X5": Continuing pregnancy after spontaneous abortion of one fetus or more, second trimester, fetus 5
        "O31.12X9": Continuing pregnancy after spontaneous abortion of one fetus or more, second trimester, other fetus
        "O31.13X0": Continuing pregnancy after spontaneous abortion of one fetus or more, third trimester, not applicable or unspecified
        "O31.13X1": Continuing pregnancy after spontaneous abortion of one fetus or more, third trimester, fetus 1
        "O31.13X2": Continuing pregnancy after spontaneous abortion of one fetus or more, third trimester, fetus 2
        "O31.13X3": Continuing pregnancy after spontaneous abortion of one fetus or more, third trimester, fetus 3
        "O31.13X4": Continuing pregnancy after spontaneous abortion of one fetus or more, third trimester, fetus 4
        "O31.13X5": Continuing pregnancy after spontaneous abortion of one fetus or more, third trimester, fetus 5
        "O31.13X9": Continuing pregnancy after spontaneous abortion of one fetus or more, third trimester, other fetus
        "O31.20X0": Continuing pregnancy after intrauterine death of one fetus or more, unspecified trimester, not applicable or unspecified
        "O31.20X1": Continuing pregnancy after intrauterine death of one fetus or more, unspecified trimester, fetus 1
        "O31.20X2": Continuing pregnancy after intrauterine death of one fetus or more, unspecified trimester, fetus 2
        "O31.20X3": Continuing pregnancy after intrauterine death of one fetus or more, unspecified trimester, fetus 3
        "O31.20X4": Continuing pregnancy after intrauterine death of one fetus or more, unspecified trimester, fetus 4
        "O31.20X5": Continuing pregnancy after intrauterine death of one fetus or more, unspecified trimester, fetus 5
        "O31.20X9": Continuing pregnancy after intrauterine death of one fetus or more, unspecified trimester, other fetus
        "O31.21X0": Continuing pregnancy after intrauterine death of one fetus or more, first trimester, not applicable or unspecified
        "O31.21X1": Continuing pregnancy after intrauterine death of one fetus or more, first trimester, fetus 1
        "O31.21X2": Continuing pregnancy after intrauterine death of one fetus or more, first trimester, fetus 2
        "O31.21X3": Continuing pregnancy after intrauterine death of one fetus or more, first trimester, fetus 3
        "O31.21X4": Continuing pregnancy after intrauterine death of one fetus or more, first trimester, fetus 4
        "O31.21X5": Continuing pregnancy after intrauterine death of one fetus or more, first trimester, fetus 5
        "O31.21X9": Continuing pregnancy after intrauterine death of one fetus or more, first trimester, other fetus
        "O31.22": Continuing pregnancy after intrauterine death of one fetus or more, second trimester
        "O31.22X0": Continuing pregnancy after intrauterine death of one fetus or more, second trimester, not applicable or unspecified
        "O31.22X1": Continuing pregnancy after intrauterine death of one fetus or more, second trimester, fetus 1
        "O31.22X2": Continuing pregnancy after intrauterine death of one fetus or more, second trimester, fetus 2
        "O31.22X3": Continuing pregnancy after intrauterine death of one fetus or more, second trimester, fetus 3
        "O31.22X4": Continuing pregnancy after intrauterine death of one fetus or more, second trimester, fetus 4
        "O31.22X5": Continuing pregnancy after intrauterine death of one fetus or more, second trimester, fetus 5
        "O31.22X9": Continuing pregnancy after intrauterine death of one fetus or more, second trimester, other fetus
        "O31.23X0": Continuing pregnancy after intrauterine death of one fetus or more, third trimester, not applicable or unspecified
        "O31.23X1": Continuing pregnancy after intrauterine death of one fetus or more, third trimester, fetus 1
        "O31.23X2": Continuing pregnancy after intrauterine death of one fetus or more, third trimester, fetus 2
        "O31.23X3": Continuing pregnancy after intrauterine death of one fetus or more, third trimester, fetus 3
        "O31.23X4": Continuing pregnancy after intrauterine death of one fetus or more, third trimester, fetus 4
        "O31.23X5": Continuing pregnancy after intrauterine death of one fetus or more, third trimester, fetus 5
        "O31.23X9": Continuing pregnancy after intrauterine death of one fetus or more, third trimester, other fetus
        "O31.30X0": Continuing pregnancy after elective fetal reduction of one fetus or more, unspecified trimester, not applicable or unspecified
        "O31.30X1": Continuing pregnancy after elective fetal reduction of one fetus or more, unspecified trimester, fetus 1
        "O31.30X2": Continuing pregnancy after elective fetal reduction of one fetus or more, unspecified trimester, fetus 2
        "O31.30X3": Continuing pregnancy after elective fetal reduction of one fetus or more, unspecified trimester, fetus 3
        "O31.30X4": Continuing pregnancy after elective fetal reduction of one fetus or more, unspecified trimester, fetus 4
        "O31.30X5": Continuing pregnancy after elective fetal reduction of one fetus or more, unspecified trimester, fetus 5
        "O31.30X9": Continuing pregnancy after elective fetal reduction of one fetus or more, unspecified trimester, other fetus
        "O31.31X0": Continuing pregnancy after elective fetal reduction of one fetus or more, first trimester, not applicable or unspecified
        "O31.31X1": Continuing pregnancy after elective fetal reduction of one fetus or more, first trimester, fetus 1
        "O31.31X2": Continuing pregnancy after elective fetal reduction of one fetus or more, first trimester, fetus 2
        "O31.31X3": Continuing pregnancy after elective fetal reduction of one fetus or more, first trimester, fetus 3
        "O31.31X4": Continuing pregnancy after elective fetal reduction of one fetus or more, first trimester, fetus 4
        "O31.31X5": Continuing pregnancy after elective fetal reduction of one fetus or more, first trimester, fetus 5
        "O31.31X9": Continuing pregnancy after elective fetal reduction of one fetus or more, first trimester, other fetus
        "O31.32X0": Continuing pregnancy after elective fetal reduction of one fetus or more, second trimester, not applicable or unspecified
        "O31.32X1": Continuing pregnancy after elective fetal reduction of one fetus or more, second trimester, fetus 1
        "O31.32X2": Continuing pregnancy after elective fetal reduction of one fetus or more, second trimester, fetus 2
        "O31.32X3": Continuing pregnancy after elective fetal reduction of one fetus or more, second trimester, fetus 3
        "O31.32X4": Continuing pregnancy after elective fetal reduction of one fetus or more, second trimester, fetus 4
        "O31.32X5": Continuing pregnancy after elective fetal reduction of one fetus or more, second trimester, fetus 5
        "O31.32X9": Continuing pregnancy after elective fetal reduction of one fetus or more, second trimester, other fetus
        "O31.33X0": Continuing pregnancy after elective fetal reduction of one fetus or more, third trimester, not applicable or unspecified
        "O31.33X1": Continuing pregnancy after elective fetal reduction of one fetus or more, third trimester, fetus 1
        "O31.33X2": Continuing pregnancy after elective fetal reduction of one fetus or more, third trimester, fetus 2
        "O31.33X3": Continuing pregnancy after elective fetal reduction of one fetus or more, third trimester, fetus 3
        "O31.33X4": Continuing pregnancy after elective fetal reduction of one fetus or more, third trimester, fetus 4
        "O31.33X5": Continuing pregnancy after elective fetal reduction of one fetus or more, third trimester, fetus 5
        "O31.33X9": Continuing pregnancy after elective fetal reduction of one fetus or more, third trimester, other fetus
        "O36.70X0": Maternal care for viable fetus in abdominal pregnancy, unspecified trimester, not applicable or unspecified
        "O36.70X1": Maternal care for viable fetus in abdominal pregnancy, unspecified trimester, fetus 1
        "O36.70X2": Maternal care for viable fetus in abdominal pregnancy, unspecified trimester, fetus 2
        "O36.70X3": Maternal care for viable fetus in abdominal pregnancy, unspecified trimester, fetus 3
        "O36.70X4": Maternal care for viable fetus in abdominal pregnancy, unspecified trimester, fetus 4
        "O36.70X5": Maternal care for viable fetus in abdominal pregnancy, unspecified trimester, fetus 5
        "O36.70X9": Maternal care for viable fetus in abdominal pregnancy, unspecified trimester, other fetus
        "O36.71": Maternal care for viable fetus in abdominal pregnancy, first trimester
        "O36.71X0": Maternal care for viable fetus in abdominal pregnancy, first trimester, not applicable or unspecified
        "O36.71X1": Maternal care for viable fetus in abdominal pregnancy, first trimester, fetus 1
        "O36.71X2": Maternal care for viable fetus in abdominal pregnancy, first trimester, fetus 2
        "O36.71X3": Maternal care for viable fetus in abdominal pregnancy, first trimester, fetus 3
        "O36.71X4": Maternal care for viable fetus in abdominal pregnancy, first trimester, fetus 4
        "O36.71X5": Maternal care for viable fetus in abdominal pregnancy, first trimester, fetus 5
        "O36.71X9": Maternal care for viable fetus in abdominal pregnancy, first trimester, other fetus
        "O36.72X0": Maternal care for viable fetus in abdominal pregnancy, second trimester, not applicable or unspecified
        "O36.72X1": Maternal care for viable fetus in abdominal pregnancy, second trimester, fetus 1
        "O36.72X2": Maternal care for viable fetus in abdominal pregnancy, second trimester, fetus 2
        "O36.72X3": Maternal care for viable fetus in abdominal pregnancy, second trimester, fetus 3
        "O36.72X4": Maternal care for viable fetus in abdominal pregnancy, second trimester, fetus 4
        "O36.72X5": Maternal care for viable fetus in abdominal pregnancy, second trimester, fetus 5
        "O36.72X9": Maternal care for viable fetus in abdominal pregnancy, second trimester, other fetus
        "O36.73X0": Maternal care for viable fetus in abdominal pregnancy, third trimester, not applicable or unspecified
        "O36.73X1": Maternal care for viable fetus in abdominal pregnancy, third trimester, fetus 1
        "O36.73X2": Maternal care for viable fetus in abdominal pregnancy, third trimester, fetus 2
        "O36.73X3": Maternal care for viable fetus in abdominal pregnancy, third trimester, fetus 3
        "O36.73X4": Maternal care for viable fetus in abdominal pregnancy, third trimester, fetus 4
        "O36.73X5": Maternal care for viable fetus in abdominal pregnancy, third trimester, fetus 5
        "O36.73X9": Maternal care for viable fetus in abdominal pregnancy, third trimester, other fetus
        "O36.80X0": Pregnancy with inconclusive fetal viability, not applicable or unspecified
        "O36.80X1": Pregnancy with inconclusive fetal viability, fetus 1
        "O36.80X2": Pregnancy with inconclusive fetal viability, fetus 2
        "O36.80X3": Pregnancy with inconclusive fetal viability, fetus 3
        "O36.80X4": Pregnancy with inconclusive fetal viability, fetus 4
        "O36.80X5": Pregnancy with inconclusive fetal viability, fetus 5
        "O36.80X9": Pregnancy with inconclusive fetal viability, other fetus
        "O48.0": Post-term pregnancy
        "O48.1": Prolonged pregnancy
        "Z32.01": Encounter for pregnancy test, result positive
        "Z33.1": Pregnant state, incidental
        "Z33.3": Pregnant state, gestational carrier
        "Z34": Encounter for supervision of normal pregnancy
        "Z34.00": Encounter for supervision of normal first pregnancy, unspecified trimester
        "Z34.01": Encounter for supervision of normal first pregnancy, first trimester
        "Z34.02": Encounter for supervision of normal first pregnancy, second trimester
        "Z34.03": Encounter for supervision of normal first pregnancy, third trimester
        "Z34.80": Encounter for supervision of other normal pregnancy, unspecified trimester
        "Z34.81": Encounter for supervision of other normal pregnancy, first trimester
        "Z34.82": Encounter for supervision of other normal pregnancy, second trimester
        "Z34.83": Encounter for supervision of other normal pregnancy, third trimester
        "Z34.90": Encounter for supervision of normal pregnancy, unspecified, unspecified trimester
        "Z34.91": Encounter for supervision of normal pregnancy, unspecified, first trimester
        "Z34.92": Encounter for supervision of normal pregnancy, unspecified, second trimester
        "Z34.93": Encounter for supervision of normal pregnancy, unspecified, third trimester
        "Z36.0": Encounter for antenatal screening for chromosomal anomalies
        "Z36.1": Encounter for antenatal screening for raised alphafetoprotein level
        "Z36.2": Encounter for other antenatal screening follow-up
        "Z36.3": Encounter for antenatal screening for malformations
        "Z36.4": Encounter for antenatal screening for fetal growth retardation
        "Z36.5": Encounter for antenatal screening for isoimmunization
        "Z36.81": Encounter for antenatal screening for hydrops fetalis
        "Z36.82": Encounter for antenatal screening for nuchal translucency
        "Z36.84": Encounter for antenatal screening for fetal lung maturity
        "Z36.85": Encounter for antenatal screening for Streptococcus B
        "Z36.86": Encounter for antenatal screening for cervical length
        "Z36.87": Encounter for antenatal screening for uncertain dates
        "Z36.88": Encounter for antenatal screening for fetal macrosomia
        "Z36.89": Encounter for other specified antenatal screening
        "Z36.8A": Encounter for antenatal screening for other genetic defects
        "Z36.9": Encounter for antenatal screening, unspecified
        "Z3A.00": Weeks of gestation of pregnancy not specified
        "Z3A.01": Less than 8 weeks gestation of pregnancy
        "Z3A.08": 8 weeks gestation of pregnancy
        "Z3A.09": 9 weeks gestation of pregnancy
        "Z3A.10": 10 weeks gestation of pregnancy
        "Z3A.11": 11 weeks gestation of pregnancy
        "Z3A.12": 12 weeks gestation of pregnancy
        "Z3A.13": 13 weeks gestation of pregnancy
        "Z3A.14": 14 weeks gestation of pregnancy
        "Z3A.15": 15 weeks gestation of pregnancy
        "Z3A.16": 16 weeks gestation of pregnancy
        "Z3A.17": 17 weeks gestation of pregnancy
        "Z3A.18": 18 weeks gestation of pregnancy
        "Z3A.19": 19 weeks gestation of pregnancy
        "Z3A.20": 20 weeks gestation of pregnancy
        "Z3A.21": 21 weeks gestation of pregnancy
        "Z3A.22": 22 weeks gestation of pregnancy
        "Z3A.23": 23 weeks gestation of pregnancy
        "Z3A.24": 24 weeks gestation of pregnancy
        "Z3A.25": 25 weeks gestation of pregnancy
        "Z3A.26": 26 weeks gestation of pregnancy
        "Z3A.27": 27 weeks gestation of pregnancy
        "Z3A.28": 28 weeks gestation of pregnancy
        "Z3A.29": 29 weeks gestation of pregnancy
        "Z3A.30": 30 weeks gestation of pregnancy
        "Z3A.31": 31 weeks gestation of pregnancy
        "Z3A.32": 32 weeks gestation of pregnancy
        "Z3A.33": 33 weeks gestation of pregnancy
        "Z3A.34": 34 weeks gestation of pregnancy
        "Z3A.35": 35 weeks gestation of pregnancy
        "Z3A.36": 36 weeks gestation of pregnancy
        "Z3A.37": 37 weeks gestation of pregnancy
        "Z3A.38": 38 weeks gestation of pregnancy
        "Z3A.39": 39 weeks gestation of pregnancy
        "Z3A.40": 40 weeks gestation of pregnancy
        "Z3A.41": 41 weeks gestation of pregnancy
        "Z3A.42": 42 weeks gestation of pregnancy
        "Z3A.49": Greater than 42 weeks gestation of pregnancy
      snomed:
        "10231000132102": In-vitro fertilization pregnancy (finding)
        "102872000": Pregnancy on oral contraceptive (finding)
        "102875003": Surrogate pregnancy (finding)
        "1031000119109": Insufficient prenatal care (finding)
        "11082009": Abnormal pregnancy (finding)
        "11368003": Prenatal state of fetus, first trimester (finding)
        "1148848009": Multiple pregnancy following assisted fertilization (finding)
        "1156100006": Pregnancy with normal glucose tolerance test (finding)
        "1290152008": Singleton pregnancy (finding)
        "134781000119106": High risk pregnancy due to recurrent miscarriage (finding)
        "13712000": Prenatal state of fetus, third trimester (finding)
        "14418008": Precocious pregnancy (finding)
        "16356006": Multiple pregnancy (finding)
        "166437003": Serum pregnancy test positive (finding)
        "167256004": Urine pregnancy test positive (finding)
        "169488004": Contraceptive intrauterine device failure - pregnant (finding)
        "169501005": Pregnant, diaphragm failure (finding)
        "169508004": Pregnant, sheath failure (finding)
        "169560008": Pregnant - urine test confirms (finding)
        "169561007": Pregnant - blood test confirms (finding)
        "169562000": Pregnant - vaginal examination confirms (finding)
        "169563005": Pregnant - on history (finding)
        "169564004": Pregnant - on abdominal palpation (finding)
        "169565003": Pregnant - planned (finding)
        "169566002": Pregnancy unplanned but wanted (finding)
        "169567006": Pregnancy unplanned and unwanted (finding)
        "169568001": Unplanned pregnancy unknown if child is wanted (finding)
        "199306007": Continuing pregnancy after abortion of one fetus or more (disorder)
        "22281000119101": Post-term pregnancy of 40 to 42 weeks (finding)
        "237233002": Concealed pregnancy (finding)
        "237234008": Undiagnosed pregnancy (finding)
        "237238006": Pregnancy with uncertain dates (finding)
        "237239003": Low risk pregnancy (finding)
        "237240001": Teenage pregnancy (finding)
        "237241002": Viable pregnancy (finding)
        "237244005": Single pregnancy (finding)
        "248985009": Presentation of pregnancy (finding)
        "249013004": Pregnant abdomen finding (finding)
        "249014005": Finding of shape of pregnant abdomen (finding)
        "250423000": Pregnancy test positive (finding)
        "276367008": Wanted pregnancy (finding)
        "281307002": Uncertain viability of pregnancy (finding)
        "310248000": Antenatal care midwifery led (finding)
        "314204000": Early stage of pregnancy (finding)
        "35381000119101": Quadruplet pregnancy with loss of one or more fetuses (disorder)
        "36801000119105": Continuing triplet pregnancy after spontaneous abortion of one or more fetuses (disorder)
        "370383002": Antenatal ultrasound confirms intrauterine pregnancy (finding)
        "372048000": Pregnancy with abnormal glucose tolerance test (finding)
        "38720006": Septuplet pregnancy (finding)
        "41587001": Third trimester pregnancy (finding)
        "41991004": Angiectasis pregnancy (disorder)
        "423269002": Antenatal ultrasound scan normal and possibly inconsistent with estimated date of delivery (finding)
        "426403007": Late entry into prenatal care (finding)
        "429187001": Continuing pregnancy after intrauterine death of twin fetus (disorder)
        "429240000": Third trimester pregnancy less than 36 weeks (finding)
        "439311009": Intends to continue pregnancy (finding)
        "43990006": Sextuplet pregnancy (finding)
        "442478007": Multiple pregnancy involving intrauterine pregnancy and tubal pregnancy (disorder)
        "444661007": High risk pregnancy due to history of preterm labor (finding)
        "45307008": Extrachorial pregnancy (finding)
        "457811000124103": Normal pregnancy in primigravida (finding)
        "457821000124106": Normal pregnancy in multigravida (finding)
        "459166009": Dichorionic diamniotic twin pregnancy (finding)
        "459167000": Monochorionic twin pregnancy (finding)
        "459168005": Monochorionic diamniotic twin pregnancy (finding)
        "459169002": Monochorionic diamniotic twin pregnancy with similar amniotic fluid volumes (finding)
        "459170001": Monochorionic diamniotic twin pregnancy with dissimilar amniotic fluid volumes (disorder)
        "459171002": Monochorionic monoamniotic twin pregnancy (finding)
        "47200007": High risk pregnancy (finding)
        "472321009": Continuing pregnancy after intrauterine death of one twin with intrauterine retention of dead twin (disorder)
        "567941000005109": Pregnancy with certain dates (finding)
        "568141000005106": Pregnancy following cone biopsy of uterine cervix (finding)
        "57630001": First trimester pregnancy (finding)
        "58532003": Unwanted pregnancy (finding)
        "58865002": Prenatal state of fetus, second trimester (finding)
        "59466002": Second trimester pregnancy (finding)
        "60810003": Quadruplet pregnancy (finding)
        "64254006": Triplet pregnancy (finding)
        "65147003": Twin pregnancy (finding)
        "65727000": Intrauterine pregnancy (finding)
        "67408008": Prenatal state of fetus (finding)
        "713575004": Dizygotic twin pregnancy (finding)
        "713576003": Monozygotic twin pregnancy (finding)
        "72892002": Normal pregnancy (finding)
        "77386006": Pregnancy (finding)
        "80997009": Quintuplet pregnancy (finding)
        "813541000000100": Pregnancy resulting from assisted conception (finding)
        "83074005": Unplanned pregnancy (finding)
        "87527008": Term pregnancy (finding)
        "890096007": Pregnancy with implant contraceptive (finding)
        "90968009": Prolonged pregnancy (disorder)
        "9279009": Extra-amniotic pregnancy (finding)
