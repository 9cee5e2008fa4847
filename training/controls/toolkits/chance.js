// Seeded random choices. The page's scripts share them, and `content` with its words and icons.

let state = 1, content;

function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return (Math.imul(state ^ (state >>> 15), 2246822519) >>> 0) / 2 ** 32;
}
const between = (least, most) => least + random() * (most - least);
const pick = (options) => options[Math.floor(random() * options.length)];
const chance = (probability) => random() < probability;
const several = (least, most, make) =>
  Array.from({length: Math.floor(between(least, most + 1))}, (_, index) => make(index)).join("");

function words(most = 2, least = 1) {
  const text = several(least, most, () => pick(chance(0.35) ? content.common : content.words) + " ").trim();
  return text[0].toUpperCase() + text.slice(1);
}
const number = () => between(0, 10 ** pick([1, 2, 3, 5])).toFixed(pick([0, 0, 2]));
const value = () => (chance(0.35) ? number() : words(pick([1, 2, 4])));
