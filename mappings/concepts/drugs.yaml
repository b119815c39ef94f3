# Drugs that treat an exacerbation.
concepts:
  exacerbation_course:
    includes: [oral_corticosteroid, oral_corticosteroid_ingredient, systemic_antibiotic]

  oral_corticosteroid:
    hints: [prednis, methylprednis, dexamethasone]
    codes:
      rxnorm:
        "198144": Prednisone 1 MG Oral Tablet
        "198146": Prednisone 2.5 MG Oral Tablet
        "312617": Prednisone 5 MG Oral Tablet
        "198145": Prednisone 10 MG Oral Tablet
        "312615": Prednisone 20 MG Oral Tablet
        "198148": Prednisone 50 MG Oral Tablet
        "315187": Prednisone 1 MG/ML Oral Solution
        "205301": Prednisone 5 MG/ML Oral Solution
        "198142": prednisolone 5 MG Oral Tablet
        "429199": prednisolone 20 MG Oral Tablet
        "312614": prednisolone 1 MG/ML Oral Solution
        "794979": prednisolone 2 MG/ML Oral Solution
        "283077": prednisolone 3 MG/ML Oral Solution
        "702306": prednisolone 4 MG/ML Oral Solution
        "249066": prednisolone 5 MG/ML Oral Solution
        "793099": prednisolone 3 MG/ML Oral Suspension
        "643123": prednisolone 10 MG Disintegrating Oral Tablet
        "643125": prednisolone 15 MG Disintegrating Oral Tablet
        "643127": prednisolone 30 MG Disintegrating Oral Tablet
        "763179": "{48 (prednisone 5 MG Oral Tablet) } Pack"
        "763181": "{21 (prednisone 5 MG Oral Tablet) } Pack"
        "763183": "{48 (prednisone 10 MG Oral Tablet) } Pack"
        "763185": "{21 (prednisone 10 MG Oral Tablet) } Pack"
        "1005830": "{48 (prednisolone 5 MG Oral Tablet) } Pack"
        "1013114": "{21 (prednisolone 5 MG Oral Tablet) } Pack"
        "197969": Methylprednisolone 2 MG Oral Tablet
        "259966": Methylprednisolone 4 MG Oral Tablet
        "197973": Methylprednisolone 8 MG Oral Tablet
        "328161": Methylprednisolone 16 MG Oral Tablet
        "197971": Methylprednisolone 32 MG Oral Tablet
        "762675": "{21 (methylprednisolone 4 MG Oral Tablet) } Pack"
        "197577": dexamethasone 0.5 MG Oral Tablet
        "343033": dexamethasone 0.75 MG Oral Tablet
        "197579": dexamethasone 1 MG Oral Tablet
        "197580": dexamethasone 1.5 MG Oral Tablet
        "197581": dexamethasone 2 MG Oral Tablet
        "197582": dexamethasone 4 MG Oral Tablet
        "197583": dexamethasone 6 MG Oral Tablet
        "309684": dexamethasone 1 MG/ML Oral Solution
        "309686": dexamethasone 0.1 MG/ML Oral Solution
        "312616": prednisone 25 MG Oral Tablet
        "1303125": prednisone 1 MG Delayed Release Oral Tablet
        "1303132": prednisone 2 MG Delayed Release Oral Tablet
        "1303135": prednisone 5 MG Delayed Release Oral Tablet
        "795858": "{10 (prednisone 10 MG Oral Tablet) } Pack"
        "834395": "{25 (prednisone 10 MG Oral Tablet) } Pack"
        "197970": methylprednisolone 24 MG Oral Tablet
        "759696": "{12 (dexamethasone 0.75 MG Oral Tablet) } Pack"
        "846192": "{21 (dexamethasone 1.5 MG Oral Tablet) } Pack"
        "2387355": "{25 (dexamethasone 1.5 MG Oral Tablet) } Pack"
        "1869595": "{27 (dexamethasone 1.5 MG Oral Tablet) } Pack"
        "759697": "{35 (dexamethasone 1.5 MG Oral Tablet) } Pack"
        "2121587": "{39 (dexamethasone 1.5 MG Oral Tablet) } Pack"
        "1943550": "{49 (dexamethasone 1.5 MG Oral Tablet) } Pack"
        "759481": "{51 (dexamethasone 1.5 MG Oral Tablet) } Pack"
        # Branded
        "206837": Deltasone 2.5 MG Oral Tablet
        "206954": Deltasone 5 MG Oral Tablet
        "206988": Deltasone 10 MG Oral Tablet
        "206997": Deltasone 20 MG Oral Tablet
        "207048": Deltasone 50 MG Oral Tablet
        "1303131": Rayos 1 MG Delayed Release Oral Tablet
        "1303134": Rayos 2 MG Delayed Release Oral Tablet
        "1303137": Rayos 5 MG Delayed Release Oral Tablet
        "582603": Prednisone Intensol 5 MG/ML Oral Solution
        "845492": Sterapred 5 MG Uni-Pak
        "845491": Sterapred 5 MG 12 Day Uni-Pak
        "845494": Sterapred DS Uni-Pak
        "845493": Sterapred DS 12 Day Uni-Pak
        "284516": Orapred 3 MG/ML Oral Solution
        "668658": Orapred 10 MG Disintegrating Oral Tablet
        "647127": Orapred 15 MG Disintegrating Oral Tablet
        "668660": Orapred 30 MG Disintegrating Oral Tablet
        "808118": Millipred 5 MG Oral Tablet
        "795097": Millipred 2 MG/ML Oral Solution
        "1235042": Millipred DP 6 Day Dose Pack
        "1005831": Millipred DP 12 Day Pack
        "260409": Pediapred 1 MG/ML Oral Solution
        "284275": Prelone 1 MG/ML Oral Solution
        "755702": Prelone 3 MG/ML Oral Solution
        "824889": Veripred 20 Oral Solution
        "803308": Flo-Pred 3 MG/ML Oral Suspension
        "207136": Medrol 2 MG Oral Tablet
        "260330": Medrol 4 MG Oral Tablet
        "207137": Medrol 8 MG Oral Tablet
        "207138": Medrol 16 MG Oral Tablet
        "207141": Medrol 32 MG Oral Tablet
        "834023": Medrol Dosepak
        "105392": dexamethasone 0.5 MG Oral Tablet [Decadron]
        "343040": dexamethasone 0.75 MG Oral Tablet [Decadron]
        "205712": dexamethasone 4 MG Oral Tablet [Decadron]
        "205717": dexamethasone 6 MG Oral Tablet [Decadron]
        "847225": "{21 (dexamethasone 1.5 MG Oral Tablet) } Pack [DexPak TaperPak 6 Day]"
        "797022": "{35 (dexamethasone 1.5 MG Oral Tablet) } Pack [DexPak TaperPak Junior 10 Day]"
        "797023": "{51 (dexamethasone 1.5 MG Oral Tablet) } Pack [DexPak TaperPak 13 Day]"
        "1998482": "{21 (dexamethasone 1.5 MG Oral Tablet) } Pack [TaperDex 6 Day Taper]"
        "2118835": "{27 (dexamethasone 1.5 MG Oral Tablet) } Pack [TaperDex 7-Day Taper]"
        "1998481": "{49 (dexamethasone 1.5 MG Oral Tablet) } Pack [TaperDex 12 Day Taper]"
        "2118829": "{21 (dexamethasone 1.5 MG Oral Tablet) } Pack [HiDex 6-Day Taper]"
        "2387356": "{25 (dexamethasone 1.5 MG Oral Tablet) } Pack [Zcort 7 Day Taper]"
        "2121735": "{39 (dexamethasone 1.5 MG Oral Tablet) } Pack [Dxevo 11 Day Taper]"

  # Without betamethasone and hydrocortisone, which are seldom an oral course.
  oral_corticosteroid_ingredient:
    codes:
      rxnorm:
        "8640": Prednisone
        "8638": prednisolone
        "6902": Methylprednisolone
        "3264": dexamethasone
        "22396": deflazacort

  systemic_antibiotic:
    hints: [amoxicillin, doxycycline, azithromycin, clarithromycin, levofloxacin]
    codes:
      rxnorm:
        "308182": amoxicillin 250 MG Oral Capsule
        "308191": amoxicillin 500 MG Oral Capsule
        "308192": amoxicillin 500 MG Oral Tablet
        "308194": amoxicillin 875 MG Oral Tablet
        "308189": amoxicillin 80 MG/ML Oral Suspension
        "239191": amoxicillin 50 MG/ML Oral Suspension
        "562251": amoxicillin 250 MG / clavulanate 125 MG Oral Tablet
        "617296": amoxicillin 500 MG / clavulanate 125 MG Oral Tablet
        "562508": amoxicillin 875 MG / clavulanate 125 MG Oral Tablet
        "617993": amoxicillin 120 MG/ML / clavulanate 8.58 MG/ML Oral Suspension
        "1649988": doxycycline hyclate 100 MG Oral Capsule
        "1650143": doxycycline hyclate 100 MG Oral Tablet
        "1649990": doxycycline monohydrate 100 MG Oral Capsule
        "1650142": doxycycline monohydrate 100 MG Oral Tablet
        "308460": azithromycin 250 MG Oral Tablet
        "248656": azithromycin 500 MG Oral Tablet
        "141963": azithromycin 40 MG/ML Oral Suspension
        "749783": "{6 (azithromycin 250 MG Oral Tablet) } Pack"
        "749780": "{3 (azithromycin 500 MG Oral Tablet) } Pack"
        "197516": clarithromycin 250 MG Oral Tablet
        "197517": clarithromycin 500 MG Oral Tablet
        "359385": 24 HR clarithromycin 500 MG Extended Release Oral Tablet
        "199884": levofloxacin 250 MG Oral Tablet
        "199885": levofloxacin 500 MG Oral Tablet
        "311296": levofloxacin 750 MG Oral Tablet
        "598025": amoxicillin 250 MG Chewable Tablet
        "313797": amoxicillin 25 MG/ML Oral Suspension
        "313850": amoxicillin 40 MG/ML Oral Suspension
        "617995": 12 HR amoxicillin 1000 MG / clavulanate 62.5 MG Extended Release Oral Tablet
        "617316": amoxicillin 400 MG / clavulanate 57 MG Chewable Tablet
        "617423": amoxicillin 40 MG/ML / clavulanate 5.7 MG/ML Oral Suspension
        "617322": amoxicillin 50 MG/ML / clavulanate 12.5 MG/ML Oral Suspension
        "617430": amoxicillin 80 MG/ML / clavulanate 11.4 MG/ML Oral Suspension
        "199026": doxycycline 100 MG Oral Capsule
        "197633": doxycycline 100 MG Oral Tablet
        "1649405": doxycycline hyclate 50 MG Oral Capsule
        "1652674": doxycycline hyclate 50 MG Oral Tablet
        "1649425": doxycycline hyclate 75 MG Oral Tablet
        "1650446": doxycycline hyclate 150 MG Oral Tablet
        "434018": doxycycline hyclate 100 MG Delayed Release Oral Tablet
        "799048": doxycycline hyclate 150 MG Delayed Release Oral Tablet
        "1423080": doxycycline hyclate 200 MG Delayed Release Oral Tablet
        "1649401": doxycycline monohydrate 50 MG Oral Capsule
        "700408": doxycycline monohydrate 75 MG Oral Capsule
        "728207": doxycycline monohydrate 150 MG Oral Capsule
        "1652673": doxycycline monohydrate 50 MG Oral Tablet
        "1649429": doxycycline monohydrate 75 MG Oral Tablet
        "1650444": doxycycline monohydrate 150 MG Oral Tablet
        "1650030": doxycycline monohydrate 5 MG/ML Oral Suspension
        "141962": azithromycin 250 MG Oral Capsule
        "204844": azithromycin 600 MG Oral Tablet
        "308459": azithromycin 20 MG/ML Oral Suspension
        "240741": clarithromycin 25 MG/ML Oral Suspension
        "309322": clarithromycin 50 MG/ML Oral Suspension
        "477391": levofloxacin 25 MG/ML Oral Solution
        "311787": moxifloxacin 400 MG Oral Tablet
        "197511": ciprofloxacin 250 MG Oral Tablet
        "309309": ciprofloxacin 500 MG Oral Tablet
        "197512": ciprofloxacin 750 MG Oral Tablet
        "309097": cefuroxime 250 MG Oral Tablet
        "309098": cefuroxime 500 MG Oral Tablet
        "200346": cefdinir 300 MG Oral Capsule
        "309076": cefpodoxime 100 MG Oral Tablet
        "309078": cefpodoxime 200 MG Oral Tablet
        "198334": sulfamethoxazole 400 MG / trimethoprim 80 MG Oral Tablet
        "198335": sulfamethoxazole 800 MG / trimethoprim 160 MG Oral Tablet
        # Branded
        "824186": amoxicillin 250 MG / clavulanate 125 MG Oral Tablet [Augmentin]
        "824190": amoxicillin 500 MG / clavulanate 125 MG Oral Tablet [Augmentin]
        "824194": amoxicillin 875 MG / clavulanate 125 MG Oral Tablet [Augmentin]
        "861689": 12 HR amoxicillin 1000 MG / clavulanate 62.5 MG Extended Release Oral Tablet [Augmentin]
        "617339": amoxicillin 50 MG/ML / clavulanate 12.5 MG/ML Oral Suspension [Augmentin]
        "617432": amoxicillin 80 MG/ML / clavulanate 11.4 MG/ML Oral Suspension [Augmentin]
        "618028": amoxicillin 120 MG/ML / clavulanate 8.58 MG/ML Oral Suspension [Augmentin]
        "212446": Zithromax 250 MG Oral Tablet
        "211307": azithromycin 20 MG/ML Oral Suspension [Zithromax]
        "105260": azithromycin 40 MG/ML Oral Suspension [Zithromax]
        "750149": "{6 (azithromycin 250 MG Oral Tablet [Zithromax]) } Pack [Z-PAK]"
        "750157": "{3 (azithromycin 500 MG Oral Tablet [Zithromax]) } Pack [TRI-PAK]"
        "205863": clarithromycin 250 MG Oral Tablet [Biaxin]
        "205866": clarithromycin 500 MG Oral Tablet [Biaxin]
        "685543": 24 HR clarithromycin 500 MG Extended Release Oral Tablet [Biaxin]
        "205860": clarithromycin 50 MG/ML Oral Suspension [Biaxin]
        "211816": levofloxacin 500 MG Oral Tablet [Levaquin]
        "261339": moxifloxacin 400 MG Oral Tablet [Avelox]
        "205769": ciprofloxacin 250 MG Oral Tablet [Cipro]
        "205770": ciprofloxacin 500 MG Oral Tablet [Cipro]
        "208416": Bactrim 400 MG / 80 MG Oral Tablet

  # For a site's own drug codes that are neither. Unmapped, each may be a course.
  other_drug:
