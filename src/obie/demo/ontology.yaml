name: Company news
namespace: https://example.org/company-news#

classes:
  Person:
    disjoint_with: [Organization, Place]
  Organization:
  Company:
    is_a: Organization
    synonyms: [firm, maker, manufacturer, retailer]
  Union:
    is_a: Organization
    definition: A body that speaks for workers.
    disjoint_with: Company
  Place:
  Site:
    definition: A building or yard where a company works.
    synonyms: [bakery, depot, factory, foundry, mill, plant, warehouse]
    part_of: Company
  Product:

events:
  Fire:
    definition: An unwanted fire at a company's premises.
    roles: {company: Company, site: Site, place: Place}
  Strike:
    definition: Workers stop work in a dispute.
    roles: {company: Company, union: Union, place: Place}
  Recall:
    definition: A company calls back a faulty product.
    roles: {company: Company, product: Product}
  Takeover:
    definition: One company buys another.
    roles:
      buyer: Company
      target: {range: Company, functional: true}
      price: money

relations:
  worksFor: {domain: Person, range: Organization, synonyms: [chief executive, director, manager]}
  owns: {domain: Company, range: [Company, Site], inverse: ownedBy, transitive: true}
