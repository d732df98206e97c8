code: zh
also: [cmn]
source: Model-written; no speaker has checked it.
scripts: [Han]
shares_script: [ja, yue]
rule: word
alone: '\p{Han}'
stops: 。！？
# The dot between the parts of a foreign name.
merge: {·: ・•‧･}
family_name_first: {length: 1, longer: [欧阳, 歐陽, 司马, 司馬, 诸葛, 諸葛, 上官, 司徒, 夏侯, 皇甫, 令狐, 公孙, 公孫, 慕容, 东方, 東方], foreign: ·・•‧}
