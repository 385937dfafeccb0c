// Numbers as text.

export const whole = (amount) => amount.toLocaleString("en");

export const count = (amount, noun) => `${whole(amount)} ${noun}${amount === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.round(100 * share)}%`;

export const fixed = (value, digits) =>
  value
    .toFixed(digits)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");

export const trimmed = (value, digits) =>
  fixed(value, digits)
    .replace(/(\.\d*?)0+$/, "$1")
    .replace(/\.$/, "");

export const roughly = (value) =>
  value
    .toLocaleString(
      "en",
      Math.abs(value) < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
    )
    .replace("-", "−");

export const rounded = (value, digits) => Number(value.toFixed(digits));

/** Whether `value` plainly rounds to what `printed` does, with no half to be argued over. */
export const roundsAlike = (value, printed, digits) =>
  Math.abs(value - rounded(printed, digits)) < 0.4999 * 10 ** -digits;

/**
 * The fewest decimals with which a printed sum is true: [for the results, for the terms].
 * `isTrue(results, terms)` works the sum out from numbers rounded so.
 */
export function decimalsFor(isTrue, fewest = 2) {
  for (let results = fewest; results < 9; results++) {
    for (let terms = results; terms < results + 8; terms++) {
      if (isTrue(results, terms)) return [results, terms];
    }
  }
  return [9, 16];
}
