code: mr
like: hi
shares_script: [hi, ne, sa]
rule: clitic
# The oblique vowel, a case ending or postposition, and an emphatic. A name whose last vowel changes, as पुणे does in पुण्यात, is not found.
after:
  - [ा]
  - [ला, ना, ने, नी, स, शी, चा, ची, चे, चं, च्या, त, तील, तून, हून, मध्ये, मधील, मधून, मधल्या, वर, वरील, वरून, कडे, कडून, साठी, मुळे, पासून, पर्यंत, सोबत, सह, बद्दल, जवळ]
  - [ही, च]
