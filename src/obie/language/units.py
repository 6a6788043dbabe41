"""Currencies and units of measure: how they are written, and their standard codes and symbols."""

from __future__ import annotations

from obie.language.windows import any_of


def _table(rows: str) -> dict[str, str]:
    """Rows of "symbol: spelling, spelling", parted by semicolons. A spelling with (s) has a plural."""
    table = {}
    for row in rows.split(";"):
        symbol, spellings = row.strip().split(": ")
        for spelling in spellings.split(", "):
            table[spelling.replace("(s)", "")] = table[spelling.replace("(s)", "s")] = symbol
    return table


CURRENCY_SIGNS = _table(
    """USD: $, us$, u.s.$, us $; CAD: c$, ca$, can$; AUD: a$, au$; NZD: nz$; HKD: hk$; SGD: s$; TWD: nt$; BRL: r$;
    MXN: mx$; EUR: €; GBP: £; JPY: ¥; CNY: rmb, cn¥; INR: ₹, rs, rs.; KRW: ₩; RUB: ₽; TRY: ₺; UAH: ₴; ILS: ₪; NGN: ₦;
    PHP: ₱; VND: ₫; THB: ฿; XBT: ₿, btc; DEM: dm"""
)
CURRENCY_NAMES = _table(
    """USD: dollar(s), us dollar(s), u.s. dollar(s), american dollar(s), buck(s); CAD: canadian dollar(s);
    AUD: australian dollar(s); NZD: new zealand dollar(s); HKD: hong kong dollar(s); SGD: singapore dollar(s);
    TWD: taiwan dollar(s); EUR: euro(s); GBP: pound(s) sterling, british pound(s), sterling, quid;
    JPY: yen, japanese yen; CNY: yuan, chinese yuan, renminbi; CHF: swiss franc(s);
    FRF: french franc(s); BEF: belgian franc(s);
    DEM: deutsche mark(s), german mark(s), west german mark(s), deutschmark(s); ITL: italian lire; ESP: peseta(s);
    NLG: guilder(s); INR: indian rupee(s); PKR: pakistani rupee(s); RUB: ruble(s), rouble(s), russian ruble(s);
    KRW: korean won, south korean won; MXN: mexican peso(s); ARS: argentine peso(s); COP: colombian peso(s);
    CLP: chilean peso(s); PHP: philippine peso(s); BRL: reais, brazilian real(s); ZAR: rand, south african rand;
    SEK: swedish kronor, kronor; NOK: norwegian kroner; DKK: danish kroner; PLN: zloty(s); HUF: forint(s);
    CZK: koruna(s); TRY: turkish lira(s); UAH: hryvnia(s); ILS: shekel(s); EGP: egyptian pound(s); NGN: naira;
    KES: kenyan shilling(s); SAR: saudi riyal(s); AED: uae dirham(s); THB: baht; IDR: rupiah; MYR: ringgit; VND: dong;
    BDT: taka; XBT: bitcoin(s)"""
)
CURRENCY_CODES = {code.lower(): code for code in CURRENCY_NAMES.values()}
SHARED_NAMES = frozenset(
    _table("?: peso(s), franc(s), rupee(s), dinar(s), dirham(s), riyal(s), shilling(s), kroner, lira, lire, colones")
)
"""Of several countries' money."""
HUNDREDTHS = _table("USD: cent(s), ¢; CAD: canadian cent(s); EUR: euro cent(s); GBP: pence, penny")
PERCENTAGES = _table("%: %, percent, per cent, per-cent, pct, pc; pp: percentage point(s); bp: basis point(s)")
MEASURES = _table(
    """km: km(s), kilometre(s), kilometer(s); m: m, metre(s), meter(s); cm: cm, centimetre(s), centimeter(s);
    mm: mm, millimetre(s), millimeter(s); µm: µm, μm, micron(s), micrometre(s), micrometer(s);
    nm: nm, nanometre(s), nanometer(s); mi: mi, mile(s); nmi: nautical mile(s); yd: yd(s), yard(s); ft: ft, foot, feet;
    in: inch, inches; ly: light year(s), light-year(s);
    km²: km², km2, sq km, square km, square kilometre(s), square kilometer(s);
    m²: m², m2, sq m, sqm, square metre(s), square meter(s); mi²: sq mi, square mile(s);
    ft²: sq ft, sq. ft., square foot, square feet, square-foot; ha: ha, hectare(s); ac: acre(s);
    m³: m³, m3, cubic metre(s), cubic meter(s); ft³: cubic foot, cubic feet; L: l, litre(s), liter(s);
    mL: ml, cc, millilitre(s), milliliter(s); gal: gal, gallon(s); pt: pint(s); bbl: bbl, barrel(s); cup: cup(s);
    tbsp: tbsp, tablespoon(s); tsp: tsp, teaspoon(s); t: t, tonne(s), metric ton(s); ton: ton(s);
    kg: kg(s), kilo(s), kilogram(s); g: g, gram(s); mg: mg, milligram(s); µg: µg, μg, mcg, microgram(s);
    lb: lb(s), pound(s); oz: oz, ounce(s); mg/kg: mg/kg; mg/dL: mg/dl; mg/L: mg/l; mmol/L: mmol/l; ppm: ppm;
    km/h: km/h, kph, kmh, kilometres per hour, kilometers per hour, kilometres an hour, kilometers an hour;
    mph: mph, miles per hour, miles an hour; m/s: m/s, metres per second, meters per second; kn: knot(s);
    °C: °c, ° c, ℃, degree(s) celsius, degree(s) centigrade, degree(s) c;
    °F: °f, ° f, ℉, degree(s) fahrenheit, degree(s) f;
    °: °, degree(s); K: kelvin(s); W: watt(s); kW: kw, kilowatt(s); MW: mw, megawatt(s); GW: gw, gigawatt(s);
    kWh: kwh, kilowatt-hour(s), kilowatt hour(s); MWh: mwh, megawatt-hour(s), megawatt hour(s); GWh: gwh; TWh: twh;
    V: volt(s); kV: kv, kilovolt(s); hp: hp, horsepower; kcal: kcal; kJ: kj; Hz: hz, hertz; kHz: khz;
    MHz: mhz, megahertz; GHz: ghz, gigahertz; dB: db, decibel(s); kPa: kpa; psi: psi; mmHg: mmhg, mm hg;
    ms: ms, millisecond(s); B: byte(s);
    kB: kb, kilobyte(s); MB: mb, megabyte(s); GB: gb, gigabyte(s); TB: tb, terabyte(s); PB: petabyte(s);
    Mbit/s: mbps, mbit/s; Gbit/s: gbps, gbit/s; Tbit/s: tbps"""
)

MONEY_BEFORE = any_of([*CURRENCY_SIGNS, *CURRENCY_CODES])
UNIT_AFTER = any_of(
    {*CURRENCY_NAMES, *CURRENCY_CODES, *SHARED_NAMES, *HUNDREDTHS, *PERCENTAGES, *MEASURES, "€", "$", "£", "btc", "rmb"}
)
