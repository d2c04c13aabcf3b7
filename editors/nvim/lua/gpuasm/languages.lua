-- The three file types, and which buffers have them.

local M = {}

---@class gpuasm.Language
---@field id string
---@field extensions string[] Those that no other language uses.
---@field comment string
---@field patterns string[]

---@class gpuasm.Languages
---@field linesSearched integer
---@field sharedExtensions string[]
---@field logExtensions string[]
---@field linesNeededInLog integer
---@field languages gpuasm.Language[]
local known = vim.json.decode(table.concat(vim.fn.readfile(require("gpuasm.paths").languages)))

---@return string[]
function M.ids()
  return vim.tbl_map(function(language)
    return language.id
  end, known.languages)
end

---@param id string
---@return gpuasm.Language
function M.get(id)
  return vim.iter(known.languages):find(function(language)
    return language.id == id
  end)
end

---@param buf integer
---@param needed integer How many lines must look like the language.
---@return string? id
function M.detect(buf, needed)
  local lines = vim.api.nvim_buf_get_lines(buf, 0, known.linesSearched, false)
  for _, language in ipairs(known.languages) do
    local matching = {}
    -- Every text file pays for this. Vim's backtracking engine, given one pattern at a time, is by far the quickest.
    for _, pattern in ipairs(language.patterns) do
      local matches = vim.fn.matchstrlist(lines, [[\%#=1\v\C]] .. pattern) --[=[@as { idx: integer }[]]=]
      for _, match in ipairs(matches) do
        matching[match.idx] = true
      end
      if vim.tbl_count(matching) >= needed then
        return language.id
      end
    end
  end
end

---@param needed integer
---@return fun(path: string, buf: integer?): string?
local function by_content(needed)
  return function(_, buf)
    return buf and vim.api.nvim_buf_is_loaded(buf) and M.detect(buf, needed) or nil
  end
end

function M.register()
  local extension = {}
  for _, language in ipairs(known.languages) do
    for _, name in ipairs(language.extensions) do
      extension[name] = language.id
    end
  end
  -- Patterns are tried before extensions, and one that gives nothing leaves the file to Neovim's own rules.
  local pattern = {}
  for _, name in ipairs(known.sharedExtensions) do
    pattern[".*%." .. name] = by_content(1)
  end
  for _, name in ipairs(known.logExtensions) do
    pattern[".*%." .. name] = by_content(known.linesNeededInLog)
  end
  vim.filetype.add({ extension = extension, pattern = pattern })

  vim.api.nvim_create_autocmd("StdinReadPost", {
    group = vim.api.nvim_create_augroup("gpuasm.stdin", {}),
    callback = function(event)
      local id = M.detect(event.buf, 1)
      if id then
        vim.bo[event.buf].filetype = id
      end
    end,
  })
end

return M
