/** @type {["next" | "related" | "new", string][]} */
export const LANES = [
  ["next", "Where you usually go from here"],
  ["related", "You read this before"],
  ["new", "Worth a look"],
];
