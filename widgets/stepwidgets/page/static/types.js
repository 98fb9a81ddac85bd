// Python and the page share these types. They mirror the classes in panels/, in the form that page/encode.py sends.

/**
 * This is a flattened NumPy array with its shape. Points are float32, and times are float64.
 * @typedef {(Float32Array | Float64Array) & {shape: number[]}} Values
 */

/**
 * @typedef {object} Style
 * @property {string} colour This is a name from the palette. Its CSS variable is --sw-NAME.
 * @property {number} width
 * @property {"solid" | "dashed" | "dotted" | "dash_dotted"} dash
 * @property {"circle" | "square" | "diamond" | "up" | "down"} marker
 * @property {number} opacity
 * @property {number} fill
 */

/**
 * An optional property belongs only to the kinds of mark that are named after it.
 * @typedef {object} Mark
 * @property {"Line" | "Band" | "Dots" | "Discs" | "Arrows" | "Links" | "Text"} kind
 * @property {Values} points The shape is (n, 2) or (frames, n, 2).
 * @property {Style} style
 * @property {string} label
 * @property {Values | null} times
 * @property {boolean} glide
 * @property {number} [period] Line
 * @property {number} [level] Band
 * @property {[number, number]} [between] Band
 * @property {boolean} [under] Band
 * @property {number} [size] Dots, Links
 * @property {number} [radius] Discs
 * @property {Values} [pairs] Links
 * @property {number} [coils] Links
 * @property {boolean} [when_outside] Text
 * @property {number} [room] Text
 * @property {string[]} [texts] Text
 * @property {"centre" | "above" | "below" | "left" | "right"} [side] Text
 */

/**
 * @typedef {object} Axis
 * @property {string} label
 * @property {number} low
 * @property {number} high
 * @property {boolean} log
 * @property {boolean} whole
 */

/**
 * @typedef {object} Handle
 * @property {string} label
 * @property {[string, string]} parameters
 * @property {[number, number]} at
 * @property {[number, number]} origin
 * @property {[number, number]} scale
 * @property {boolean} rewinds
 */

/**
 * @typedef {object} Sketch
 * @property {string} label
 * @property {string} parameter
 * @property {number[]} values
 * @property {[number, number]} x
 * @property {[number, number]} y
 */

/**
 * @typedef {object} Panel
 * @property {string} title
 * @property {Axis} x
 * @property {Axis} y
 * @property {Mark[]} marks
 * @property {string} description
 * @property {number} height
 * @property {boolean} to_scale
 * @property {{times: Values, shifts: Values, zooms: Values | null} | null} follow
 * @property {boolean} crowd
 * @property {Handle[]} handles
 * @property {Sketch | null} sketch
 * @property {boolean} touchable
 */

/**
 * @typedef {object} Note
 * @property {string} text
 * @property {string} kind
 * @property {string} subject
 */

/**
 * @typedef {object} Table
 * @property {string} title
 * @property {string} name
 * @property {string[]} headers
 * @property {string[][]} rows
 * @property {string} csv
 * @property {string} tabbed This text is pasted into a spreadsheet.
 * @property {string} latex
 */

/**
 * @typedef {object} Card
 * @property {Panel[]} panels
 * @property {Table[]} tables
 * @property {Note[]} notes
 * @property {number} width
 */

/**
 * @typedef {object} Timeline
 * @property {Values} stops
 * @property {number} seconds
 * @property {string[]} captions
 * @property {string} symbol
 * @property {string} unit
 * @property {boolean} continuous
 */

/**
 * @typedef {object} Picture
 * @property {Card[]} cards
 * @property {Timeline} timeline
 */

/**
 * The kernel sends a State after every change.
 * @typedef {object} State
 * @property {Record<string, unknown>} values These are the settings.
 * @property {object[]} controls Each entry is the result of a parameter's `control` method.
 * @property {string | null} link
 * @property {{prompt: string, options: string[], meanings: string[], unit: string, waiting: boolean,
 *   marked: [boolean, string] | null, vote: "open" | "revealed" | null} | null} question
 * @property {string} notAsked
 * @property {number} tourLength
 * @property {{index: number, text: string, task: string, done: boolean, then: string, pointsAt: number | string,
 *   remark: string, pausedAt: number | null} | null} step This is the tour's current step.
 *   `pointsAt` is the index of a panel, the name of a control, or "player".
 * @property {object} picture This is a Picture in which each array is replaced by its position in `buffer`.
 * @property {DataView} buffer
 * @property {({id: string, marks: string[]} | null)[]} [figures] Each entry names a panel's bqplot models, or is null for a canvas.
 * @property {boolean} [caughtUp] This is true if Python has just loaded, and has repeated the state that the page already shows.
 */

/**
 * A Viewport is the part of the plane that a panel shows. Pixels count from its bottom left corner.
 * @typedef {object} Viewport
 * @property {[number, number]} x
 * @property {[number, number]} y
 * @property {number} width
 * @property {number} height
 * @property {(x: number) => number} px
 * @property {(y: number) => number} py
 * @property {(across: number, up: number) => [number, number]} pointAt Its arguments are fractions of the width and the height.
 */

export {};
