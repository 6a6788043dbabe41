name: The core ontology
namespace: "urn:obie:core:"

classes:
  Person:
    is_a: schema:Person
    definition: A human being.
    disjoint_with: [Organization, Place]
  Organization:
    is_a: schema:Organization
    synonyms: [organisation]
    definition: A company, agency, institution or other organised group.
  Place:
    is_a: schema:Place
    definition: A country, region, town or feature of the land.

relations:
  affiliatedWith:
    domain: Person
    range: Organization
    definition: The person works for, leads or belongs to the organisation.
  locatedIn:
    domain: [Organization, Place]
    range: Place
    transitive: true
    definition: The organisation is based in the place, or the place lies within it.
