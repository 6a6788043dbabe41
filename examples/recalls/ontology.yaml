classes:
  Organization:
  Product:
  Hazard:
events:
  Recall:
    roles: {company: Organization, product: Product, hazard: Hazard, units: integer, date: date}
