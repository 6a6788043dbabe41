name: The core ontology
namespace: "urn:obie:core:"

# Only names are mentions of a class under obie:Named. Its nouns tell what a name is: "Norvane, a carmaker".
classes:
  Person:
    is_a: [schema:Person, obie:Named]
    definition: A human being.
    disjoint_with: [Organization, Place, Product]
    attributes:
      position: {range: text, definition: A job or office.}
      age: integer
      birthDate: {range: date, functional: true}

  Organization:
    is_a: [schema:Organization, obie:Named]
    synonyms: [organisation, association, federation, foundation, society]
    definition: A company, agency, institution or other organised group.
  Company:
    is_a: [Organization, schema:Corporation]
    synonyms: [airline, bank, brewer, carmaker, conglomerate, corporation, firm, insurer, manufacturer, retailer, startup]
  GovernmentBody:
    is_a: Organization
    synonyms: [administration, army, bureau, congress, court, department, ministry, navy, parliament, police, senate]
  School:
    is_a: Organization
    synonyms: [academy, college, university]
  PoliticalParty:
    is_a: Organization
    synonyms: [party]
  SportsTeam:
    is_a: Organization
    synonyms: [football club]

  Place:
    is_a: [schema:Place, obie:Named]
    definition: A country, region, town, building or feature of the land.
  Country:
    is_a: [Place, schema:Country]
    synonyms: [nation, republic]
  Region:
    is_a: [Place, schema:AdministrativeArea]
    synonyms: [county, district, prefecture, province]
  Town:
    is_a: [Place, schema:City]
    synonyms: [city, suburb, village]
  NaturalFeature:
    is_a: Place
    synonyms: [bay, desert, forest, gulf, island, lake, mountain, ocean, river, sea, valley]
  Facility:
    is_a: [Place, obie:Facility]
    synonyms: [airport, avenue, bridge, building, castle, dam, factory, highway, palace, road, stadium, station, street, tower]

  Product:
    is_a: [schema:Product, obie:Named]
    definition: A make or model of something that is sold or issued.
    disjoint_with: Place
  Vehicle:
    is_a: Product
    synonyms: [aircraft, airliner, car, helicopter, jet, ship, spacecraft, truck]
  Software:
    is_a: Product
    synonyms: [app, browser, operating system]
  Device:
    is_a: Product
    synonyms: [camera, console, laptop, smartphone]

  Money: obie:Money
  Percentage: obie:Percentage
  Measure: obie:Measure
  Count: obie:Count
  PostalAddress: schema:PostalAddress
  PhoneNumber: obie:PhoneNumber
  EmailAddress: obie:EmailAddress
  URL: schema:URL
  IPAddress: obie:IPAddress

events:
  Action:
    is_a: obie:Action
    definition: Whatever a verb reports of something named.
    roles:
      agent: {definition: Who or what acts.}
      patient: {definition: Who or what is acted on.}
      goal: {definition: To whom or where.}
      origin: {definition: From whom or where.}
      counterpart: {definition: With or against whom.}
      amount: {range: number, definition: For or by how much.}
      place: Place
      time: date

relations:
  affiliatedWith:
    domain: Person
    range: Organization
    definition: The person works or worked for the organisation, leads it or belongs to it.
  locatedIn:
    domain: [Organization, Place]
    range: Place
    transitive: true
    definition: The organisation is based in the place, or the place lies within it.
  livesIn: {domain: Person, range: Place}
  birthPlace: {domain: Person, range: Place}
  spouse: {domain: Person, range: Person, symmetric: true}
  parent: {domain: Person, range: Person, definition: The second is the father or mother of the first.}
  sibling: {domain: Person, range: Person, symmetric: true}
  relative: {domain: Person, range: Person, symmetric: true}
  parentOrganization:
    domain: Organization
    range: Organization
    transitive: true
    definition: The second owns the first, or has it as a part.
  alias: {domain: [Person, Organization, Place, Product], range: text}
  descriptor: {domain: [Person, Organization, Place, Product], range: text}
  said: {domain: [Person, Organization], range: text, definition: A quotation.}
