// What every program of the site shares. The lab runs this file too.
/* exported DATA, byId, element, manDrawing, manWords, fileName, coordinatesOf, afterMove */
"use strict";

/**
 * A move: its name, the squares that it goes from and to, the man's letter after it, and the square of a man taken.
 * @typedef {[name: string, from: string, to: string, letter: string, taken: string]} Move
 */
/** @typedef {Record<string, string>} Men The FEN letter of the man on each square that has one. */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

// The lab's page has no data.
const DATA = JSON.parse(document.getElementById("page_data")?.textContent ?? "{}");

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} letter
 * @param {Record<string, string>} drawings The SVG of each man, by its letter.
 */
function manDrawing(letter, drawings = DATA.drawings) {
  const innerHTML = `<svg viewBox="0 0 100 100" aria-hidden="true">${drawings[letter]}</svg>`;
  return element("span", { className: "man", innerHTML });
}

/** @param {string} letter */
function manWords(letter) {
  /** @type {Record<string, string>} */
  const names = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };
  const side = letter === letter.toUpperCase() ? "White" : "Black";
  return `${side}'s ${names[letter.toLowerCase()]}`;
}

/**
 * @param {number} file From 0. Past the z-file come aa, ab and so on.
 * @returns {string}
 */
function fileName(file) {
  const last = String.fromCharCode(97 + (file % 26));
  return file < 26 ? last : fileName(Math.floor(file / 26) - 1) + last;
}

/**
 * The file and the rank of a square, both from 0.
 * @param {string} square
 */
function coordinatesOf(square) {
  const letters = [...square.replace(/\d/g, "")];
  const file = letters.reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 96, 0) - 1;
  return { file, rank: Number(square.slice(letters.length)) - 1 };
}

/**
 * @param {Men} men
 * @param {Move} move
 * @returns {Men}
 */
function afterMove(men, [, from, to, letter, taken]) {
  const staying = Object.entries(men).filter(([square]) => square !== from && square !== taken);
  return { ...Object.fromEntries(staying), [to]: letter };
}
