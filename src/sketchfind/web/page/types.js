// The bodies of the HTTP API (web/schema.py and ink/drawing.py), as far as the page uses them.

/** @typedef {"pen" | "eraser" | "empty" | "focus" | "paint"} Brush */
/** @typedef {Brush | "move"} Tool */
/** @typedef {number[]} Point x, y, then optionally pressure and time */
/** @typedef {{tool: Brush, width: number, colour: string, points: Point[]}} Stroke */
/** @typedef {{width: number, height: number, strokes: Stroke[]}} Drawing */
/** @typedef {{drawing: Drawing, options: Record<string, boolean | string>}} ReadDrawing */
/** @typedef {{number: number, name: string, content: ReadDrawing | null, error: string | null}} InboxItem */

/** @typedef {"sketch" | "like" | "text"} Part */
/** @typedef {boolean | number | string | number[]} OptionValue */
/**
 * @typedef {object} OptionInfo
 * @property {string} name
 * @property {"flag" | "integer" | "choice" | "range" | "text"} kind
 * @property {string} help
 * @property {OptionValue} default
 * @property {number} low
 * @property {number} high
 * @property {string[]} choices
 */
/** @typedef {{name: string, summary: string, takes: Part[], options: OptionInfo[]}} MethodInfo */

/**
 * @typedef {object} Query
 * @property {string | Record<string, OptionValue>} method
 * @property {string} filter
 * @property {Drawing} [sketch]
 * @property {string} [like]
 * @property {string} [like_file]
 * @property {string} [text]
 */
/**
 * @typedef {object} Hit
 * @property {string} id
 * @property {string | null} path
 * @property {number} width
 * @property {number} height
 * @property {number | null} page
 * @property {number | null} time
 * @property {string[]} tags
 * @property {string} title
 * @property {string | null} date
 * @property {boolean} offline
 * @property {number} rank
 * @property {number} score
 * @property {(string | null)[]} copies
 */
/** @typedef {{results: Hit[], total: number, coverage: number, notes: string[]}} SearchResponse */
/**
 * @typedef {object} Explanation
 * @property {string} lines
 * @property {(number | null)[][]} match
 * @property {number | null} beta
 * @property {string | null} edges
 * @property {string | null} partitions
 * @property {[string, string] | null} small_maps
 */

/**
 * @typedef {object} Progress
 * @property {"scanning" | "reading" | "computing" | "downloading" | "learning"} stage
 * @property {number} done
 * @property {number | null} total
 * @property {number | null} seconds_left
 */
/**
 * @typedef {object} Status
 * @property {number} revision
 * @property {number} pictures
 * @property {number} skipped
 * @property {number} offline_roots
 * @property {Progress | null} progress
 * @property {string[]} warnings
 * @property {boolean} read_only
 * @property {number | null} inbox
 */

export {};
