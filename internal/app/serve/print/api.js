// The server's data for the print view. Lengths are in points, and pages and documents are indexes.

/**
 * @typedef {{X: number, Y: number, Width: number, Height: number}} Box
 * @typedef {{page: number, y: number}} PagePosition
 * @typedef {{width: number, height: number, label: string}} PageInfo
 * @typedef {{name: string, title: string, facing: boolean, rightToLeft: boolean, pages: PageInfo[]}} DocumentInfo
 * @typedef {{documents: DocumentInfo[], editID: string, edits: (PagePosition & {document: number})[]}} PageIndex
 * @typedef {PagePosition & {box: Box, url: string, description: string}} PageLink
 * @typedef {PagePosition & {text: string}} TextAnchor
 * @typedef {{svg: string, links: PageLink[], anchors: TextAnchor[]}} PageContent
 * @typedef {PagePosition & {title: string, level: number, siteFile: string, siteID: string}} Section
 * @typedef {{page: number, boxes: Box[], snippet: string, isHeading: boolean}} SearchMatch
 * @typedef {{total: number, matches: SearchMatch[]}} SearchResults
 * @typedef {{index: PageIndex, page: PageContent, sections: Section[], search: SearchResults, anchor: TextAnchor,
 *   source: string}} Resources
 */

/**
 * Returns null if the resource does not exist or the server has stopped, which the status panel reports.
 * @template {keyof Resources} Name
 * @param {Name} name
 * @param {Record<string, string | number>} parameters
 * @returns {Promise<Resources[Name] | null>}
 */
export function fetchResource(name, parameters = {}) {
  return fetch(`/.preview/pages/${name}.json${formatQuery(parameters)}`)
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
}

/** @param {Record<string, string | number>} parameters */
export function formatQuery(parameters) {
  return `?${new URLSearchParams(Object.entries(parameters).map(([name, value]) => [name, `${value}`]))}`;
}

/**
 * Returns the print view's URL for a position. Its page parameter counts from 1.
 * @param {DocumentInfo} info
 * @param {PagePosition} position
 */
export function formatPositionURL(info, { page, y }) {
  return formatQuery({ document: info.name, page: page + 1, y: Math.round(y) });
}
