-- spar.draw, which adds a shape to the scene that game.scene is drawing.
local errors = require("errors")
local freeze = require("freeze")

local fail = errors.fail
local drawing = { api = {} }

-- In the order of spar_form and spar_colour.
local FORMS = "box disc hex triangle diamond star cross burst storm label polygon path arrow bolt"
local COLOURS = "blue orange green pink sky red yellow brown grey ink paper"

local NUMBERS = { "id", "x", "y", "width", "height", "angle", "pale", "fade", "line_width", "bar", "bar_max" }
local TEXTS = { "text", "badge", "kind", "name", "icon", "label", "place" }
local OPTIONS = { form = "string", fill = "string", line = "string", points = "any" }
for _, name in ipairs(NUMBERS) do
  OPTIONS[name] = "number"
end
for _, name in ipairs(TEXTS) do
  OPTIONS[name] = "any"
end

---@type table[]?
local shapes

---@param names string
---@param wanted string?
---@param what string
---@return integer
local function number_of(names, wanted, what)
  local number = 0
  for name in names:gmatch("%S+") do
    number = number + 1
    if name == wanted then return number end
  end
  if wanted ~= nil or what == "form" then fail("%s: expected one of %s; found %s", what, names, errors.show(wanted)) end
  return 0
end

---@param value any
---@param what string
---@return integer
local function round(value, what)
  if type(value) ~= "number" or value ~= value or math.abs(value) >= 1e9 then
    fail("%s: expected a number below a billion, found %s", what, errors.show(value))
  end
  return math.floor(value + 0.5)
end

function drawing.api.draw(given)
  if not shapes then fail("spar.draw belongs in game.scene") end
  given = errors.check_options(freeze.originals[given] or given, OPTIONS, "spar.draw")
  local shape = {
    form = number_of(FORMS, given.form, "form"),
    fill = number_of(COLOURS, given.fill, "fill"),
    line = number_of(COLOURS, given.line, "line"),
  }
  for _, name in ipairs(NUMBERS) do
    shape[name] = round(given[name] or 0, name)
  end
  for _, name in ipairs(TEXTS) do
    shape[name] = given[name] and table.concat({ given[name] })
  end
  for index = 1, given.points and #given.points or 0 do
    shape[index] = round(given.points[index], "points, which are x and y in turn")
  end
  shapes[#shapes + 1] = shape
end

---@param scene fun(seat: integer?)
---@param seat integer?
---@return table[] shapes
function drawing.collect(scene, seat)
  local drawn = {}
  shapes = drawn
  scene(seat)
  shapes = nil
  return drawn
end

return drawing
