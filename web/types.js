// The shapes of the server's answers, which docs/serve.md describes. This file holds no code.

/**
 * @typedef {object} Board
 * @property {number[]} extent Empty for a graph.
 * @property {boolean} skewed
 * @property {string} cells
 * @property {string[] | null} columns
 * @property {string[] | null} names
 * @property {string[]} links
 *
 * @typedef {{name: string, letters: string[], neutral: boolean, reach: boolean}} Kind
 * @typedef {{type: string, labels: string[]}} Index
 * @typedef {{name: string, type: string, indexes: Index[]}} Variable
 * @typedef {{hint: string, texts: string[], numbers: number[], points: string[]}} Hint
 * @typedef {{name: string, parameters: {name: string, type: string}[]}} Goal
 *
 * @typedef {object} Param
 * @property {string} name
 * @property {string} value
 * @property {string} type
 * @property {string[]} choices
 * @property {number[] | null} range
 * @property {boolean} settable
 *
 * @typedef {object} Game
 * @property {string} title
 * @property {string[]} sides
 * @property {string} turns
 * @property {Board | null} board
 * @property {Kind[]} kinds
 * @property {Variable[]} variables
 * @property {Param[]} params
 * @property {Hint[]} display
 * @property {Goal[]} goals
 * @property {boolean} models
 * @property {{name: string, game: Game}[]} mappings
 *
 * @typedef {object} Site
 * @property {number} revision
 * @property {string | null} file
 * @property {boolean} source
 * @property {{position: string | null, moves: string[]}} start
 * @property {Game | null} game
 * @property {{agents: string[], agent: string, as: string | null, time: number} | null} play
 * @property {string | null} error
 * @property {{severity: string}[]} diagnostics
 * @property {string} report
 *
 * @typedef {{kind: string, side: string | null, point: string}} Piece
 * @typedef {number | boolean | string | string[]} Value
 * @typedef {{name: string, text: string, values: Value[]}} Contents
 * @typedef {{move: string, side: string, points: string[], ends_turn: boolean}} Step
 *
 * @typedef {object} Move
 * @property {string} move
 * @property {string} rule
 * @property {string[]} points
 * @property {string | null} kind
 * @property {{variable: string, element: number, value: number} | null} counter
 *
 * @typedef {object} View
 * @property {string} position
 * @property {string} turn
 * @property {string | null} outcome
 * @property {number} margin
 * @property {Piece[]} pieces
 * @property {Contents[]} variables
 * @property {Step[]} line
 * @property {Move[]} moves
 * @property {number} move_count
 * @property {string} [refusal]
 *
 * @typedef {{x: number, y: number}} Place In cells, with y downwards.
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 */

export {};
