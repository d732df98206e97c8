# A word for the entity's type stands before it. It tests ambiguity. The words are model-written.
name: cue
before:
  en:
    locations: "the city of "
    names: "the person named "
    authors: "the author "
    other: "the {type} "
  ar:
    locations: "مدينة "
    names-male: "المدعو "
    names-female: "المدعوة "
    authors: "الكاتب "
    food: "طبق "
    beverage: "مشروب "
    sports: "نادي "
