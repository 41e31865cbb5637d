const SYMBOL =
  /^([kcmµμun]?[mgsV]|[kMGm]?(Hz|Pa|Wh|mol|bar|cal)|[kMGm][AWJNB]|[mdµμ][lL]|hPa|K|h|ha|dB|mmHg)[23²³]?$/;
const WORD =
  /^(sec|min|hr|yr|lb|deg|pc)s?$|^(in|ft|oz|rpm|bpm|mph|ppm|psi|usd|eur|gbp|percent|inches|feet)$|^(second|minute|hour|day|week|month|year|degree|mile|pound|dollar|euro|(kilo|centi|milli)?(gram|metre|meter|litre|liter))s$/i;
const SHAPE = /^[([].*[)\]]$|^[%‰°\p{Sc}]\S{0,3}$|^(1|\p{L}{1,4})\/\p{L}{1,4}[23²³]?$/u;

/** Whether a cell reads as a unit, not as a name: `kg`, `years`, `(any)`, `°C` or `m/s`. */
export function isUnit(cell: string): boolean {
  return [SYMBOL, WORD, SHAPE].some((pattern) => pattern.test(cell));
}
