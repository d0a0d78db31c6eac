---@meta spar
-- What a game may use, for the Lua language server. docs/lua.md is the reference.
-- A type such as spar.int() is annotated as the value that it declares, so that the tables which
-- spar.params, spar.rows and spar.state return have the right members.

spar = {}

---@alias spar.Seen "all"|"none"|"owner"|"others"

---@class spar.Options
---@field help? string
---@field default? any
---@field per_seat? boolean A parameter: its value is then a list, with one for each seat.
---@field seen? spar.Seen A field of the state. "all" unless given.
---@field optional? boolean A field of the state: it may hold nil, and starts so.

---@class spar.NumberOptions: spar.Options
---@field min? number
---@field max? number

---@class spar.Game
---@field start? fun() Sets a match up. Seat 1 moves first, unless this says otherwise.
---@field legal? fun() Calls `allow` for each of the mover's actions. Required.
---@field evaluate? fun(seat: integer): number How well a seat stands, from 0 to 1.
---@field sample? fun(seat: integer) Mends spar's guess at what a seat cannot see.
---@field offered? fun(tag: string, seat: integer): boolean Whether the finished match dealt that option.
---@field picture? fun(seat: integer): string A seat's view, as lines of text.
---@field scene? fun(seat: integer?) Draws a seat's view, or everything for nil, with spar.draw.

---@class spar.GameOptions
---@field help? string
---@field cooperative? boolean
---@field layout? integer Raise it when the state's fields change. Saves outlast any other edit.
---@field roles? table<"lead"|"margin"|"stage"|"tier"|"time_limit"|"staples"|"junk"|"unequal_seats", string>

---@param options? spar.GameOptions
---@return spar.Game
function spar.game(options) end

---@param options? spar.NumberOptions
---@return integer
function spar.int(options) end

---A parameter or a column only.
---@param options? spar.NumberOptions
---@return number
function spar.real(options) end

---@param options? spar.Options
---@return boolean
function spar.flag(options) end

---@generic T
---@param values T[]|integer
---@param options? spar.Options
---@return T
function spar.choice(values, options) end

---A parameter or a column only.
---@param options? spar.Options
---@return string
function spar.text(options) end

---Whole numbers. A parameter or a column only.
---@param options? spar.NumberOptions
---@return integer[]
function spar.list(options) end

---Cards from the bottom up: `#pile`, `pile[1]` and `ipairs(pile)` read it.
---@class spar.Pile: { [integer]: any }
local Pile = {}

---Puts new cards on top.
---@param card any
---@param count? integer
function Pile:add(card, count) end

---Takes the highest such card out of the game.
---@param card any
function Pile:remove(card) end

---Moves the highest such card.
---@param card any
---@param to spar.Pile
---@param position? integer From 1 at the bottom. The top unless given.
function Pile:move(card, to, position) end

---Moves cards one at a time, from top to top.
---@param to spar.Pile
---@param count? integer
function Pile:deal(to, count) end

function Pile:clear() end

---@param stream spar.Stream
function Pile:shuffle(stream) end

---@param card any
---@return integer
function Pile:count(card) end

---Adds up a column of its cards. A flag counts as 1 or 0.
---@param column string
---@return integer
function Pile:sum(column) end

---@return any card Or nil if it is empty.
function Pile:top() end

---@param cards any[]|integer The kinds of card: rows, names, or n for the numbers from 1 to n.
---@param capacity integer
---@param options? { seen: spar.Seen?, help: string? }
---@return spar.Pile
function spar.pile(cards, capacity, options) end

---@class spar.Stream
local Stream = {}

---@param sides integer
---@return integer face From 1.
function Stream:roll(sides) end

---@generic T
---@param list T[]|integer
---@return T
function Stream:pick(list) end

---The only source of chance.
---@param options? { help: string? }
---@return spar.Stream
function spar.stream(options) end

---@generic T
---@param keys any[]|integer
---@param cell T
---@param options? { seen: spar.Seen?, help: string? }
---@return table<any, T>
function spar.array(keys, cell, options) end

---@generic T
---@param rows any[]|integer
---@param columns any[]|integer
---@param cell T
---@param options? { seen: spar.Seen?, help: string? }
---@return table<any, table<any, T>>
function spar.grid(rows, columns, cell, options) end

---@class spar.Seat
---@field number integer From 1.

---@generic T
---@param count integer
---@param fields? T
---@return (T|spar.Seat)[]
function spar.seats(count, fields) end

---@generic T
---@param declarations T
---@return T
function spar.params(declarations) end

---@class spar.Row: { [string]: any }
---@field key string

---A table of content: a list of rows, which also gives a row by its key.
---@generic T
---@param name string
---@param rows string|table[] The name of a sheet beside the game, or the rows themselves.
---@param columns T
---@return table<integer|string, T|spar.Row>
function spar.rows(name, rows, columns) end

---@class spar.State
---@field mover integer The seat that decides next. It can be set.
---@field me any That seat's fields.
---@field ticks integer The turns that have ended.

---@generic T
---@param fields T It needs `seats`.
---@return T|spar.State
function spar.state(fields) end

---Counts a tick, and passes the move on.
---@param seat? integer The next seat unless given.
function spar.end_turn(seat) end

---@class spar.Action
local Action = {}

---Makes it legal in game.legal, or chooses it in a plan.
---@param ... any One item of each of its lists.
function Action:allow(...) end

---@class spar.ActionOptions
---@field text? fun(...): string|integer Its name in scripts and logs.
---@field tags? string|false|fun(...): string? The options that it uses, joined by "+".

---Declares one action for each combination of up to three lists.
---@param name string
---@param effect fun()
---@param options? spar.ActionOptions
---@return spar.Action
---@overload fun(name: string, list: any, effect: fun(item: any), options?: spar.ActionOptions): spar.Action
---@overload fun(name: string, a: any, b: any, effect: function, options?: spar.ActionOptions): spar.Action
---@overload fun(name: string, a: any, b: any, c: any, effect: function, options?: spar.ActionOptions): spar.Action
function spar.action(name, effect, options) end

---An intent for scripts and searches. It takes the first legal action that `choose` allows.
---@param name string
---@param help string
---@param choose fun()
function spar.plan(name, help, choose) end

---The first ending that a call reaches is the one that counts.
---@class spar.Ending
local Ending = {}

---@param ... integer The seats that win.
function Ending:win(...) end

function Ending:draw() end

---The most points win.
---@param points number[]|string For each seat, or the name of the seats' field that holds them.
function Ending:rank(points) end

---For solo and cooperative games.
---@param share number From 0 to 1.
function Ending:score(share) end

---@param name string
---@param help string
---@return spar.Ending
function spar.ending(name, help) end

---A number for scripts' conditions, from what the seat can see.
---@param name string
---@param help string
---@param read fun(seat: integer): integer|boolean
function spar.feature(name, help, read) end

---A column of the results. With a name alone, it is that int of the seats.
---@param name string
---@param help? string
---@param read? fun(seat: integer): integer|boolean
function spar.metric(name, help, read) end

---@alias spar.Colour "blue"|"orange"|"green"|"pink"|"sky"|"red"|"yellow"|"brown"|"grey"|"ink"|"paper"
---@alias spar.Solid "box"|"disc"|"hex"|"triangle"|"diamond"|"star"|"cross"|"burst"|"storm"|"label"

---@class spar.Shape
---@field form spar.Solid|"polygon"|"path"|"arrow"|"bolt"
---@field id? integer
---@field x? number
---@field y? number
---@field width? number
---@field height? number
---@field angle? number
---@field points? number[] x and y in turn.
---@field fill? spar.Colour
---@field pale? number
---@field fade? number
---@field line? spar.Colour
---@field line_width? number
---@field text? string|number
---@field badge? string|number
---@field bar? number
---@field bar_max? number
---@field kind? string
---@field name? string
---@field icon? string
---@field label? string|number
---@field place? string|number A click on it chooses the action of this name, or those that end in `@` and it.

---@param shape spar.Shape
function spar.draw(shape) end
