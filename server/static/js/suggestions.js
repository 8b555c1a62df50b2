// Questions worth trying, made from the places, people and things in the owner's own items.

import { concepts } from "./format.js";

const MOST = 4;

const city = (item) => [item.place?.city];
const subject = (item) => concepts(item).slice(0, 1);
const year = (item) => [item.taken_at.slice(0, 4)];

// What to take from an item, and how to ask about it. Later ones fill in where a library lacks places or people.
const FORMS = [
  [city, (name) => `When was I last in ${name}?`],
  [subject, (name) => `Show me ${name} photos`],
  [(item) => item.people, (name) => `Where did I last see ${name}?`],
  [year, (name) => `How many photos did I take in ${name}?`],
  [city, (name) => `Show me photos from ${name}`],
  [subject, (name) => `When was my first ${name} photo?`],
  [subject, (name) => `Show me ${name} photos`],
];

/** Up to four of {question, item}, each about something else and with a picture of its own. */
export function suggest(items) {
  const chosen = [];
  for (const [namesOf, phrase] of FORMS) {
    const groups = new Map();
    for (const item of items) {
      for (const name of namesOf(item).filter(Boolean)) groups.set(name, [...(groups.get(name) ?? []), item]);
    }
    const fresh = [...groups]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([name, group]) => ({ name, item: group.find((item) => chosen.every((other) => other.item !== item)) }))
      .find(({ name, item }) => item && chosen.every((other) => other.name !== name));
    if (fresh) chosen.push({ ...fresh, question: phrase(fresh.name) });
  }
  return chosen.slice(0, MOST);
}
