# Places and prices need no rule: each fits only one role of its event.

- name: fire-at
  event: Fire
  pattern: <trigger is Fire> at|in <company is Company>?'s <site is Site>
  tests:
    - text: A fire broke out at Acme Ltd's warehouse.
      finds: {company: Acme Ltd, site: warehouse}

- name: fire-damage
  event: Fire
  pattern: <trigger is Fire> destroyed|damaged|gutted <company is Company>?'s <site is Site> in <place>?
  tests:
    - text: A warehouse owned by Acme Ltd was destroyed by fire.
      finds: {company: Acme Ltd, site: warehouse}
    - text: Floods destroyed a warehouse.
      finds: nothing

- name: caught-fire
  event: Fire
  pattern: <company is Company>?'s <site is Site> caught fire

- name: fire-spread
  event: Fire
  pattern: <trigger is Fire> tore|swept|spread through <company is Company>?'s <site is Site>

- name: strike-against
  event: Strike
  pattern: <trigger is Strike> at|against <company is Company> in <place>?

- name: workers-at
  event: Strike
  tokens: NOUN at|of <company is Company> ... <trigger is Strike>
  tests:
    - text: Drivers at Acme Ltd walked out on Monday.
      finds: {company: Acme Ltd}

- name: union-called
  event: Strike
  pattern: <union is Union> called|began|organised <trigger is Strike>

- name: recall
  event: Recall
  pattern: <company is Company> recalled|pulled <product>
  tests:
    - text: Acme Ltd announced a recall of 4,000 electric kettles.
      finds: {company: Acme Ltd, product: electric kettles}
    - text: Mara Voss recalled her childhood.
      finds: nothing

- name: takeover
  event: Takeover
  pattern: <buyer is Company> bought|acquired|took_over|snapped_up <target is Company> for <price>?
  tests:
    - text: Bolt Ltd was bought by Acme Inc. for $5 million.
      finds: {buyer: Acme Inc., target: Bolt Ltd, price: $5 million}

- name: sale
  event: Takeover
  pattern: sold <target is Company> to <buyer is Company> for <price>?
