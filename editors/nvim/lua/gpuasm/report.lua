-- The stall report in a side window.

local server = require("gpuasm.server")

local M = {}

---@param source integer
local function jump_to(source)
  local line = tonumber(vim.api.nvim_get_current_line():match("^%s*(%d+)%s"))
  local window = vim.fn.bufwinid(source)
  if line and window ~= -1 then
    vim.api.nvim_set_current_win(window)
    vim.fn.cursor(line, 1)
  end
end

---@param source integer
function M.show(source)
  server.execute(source, "report", { format = "text" }, function(text)
    if not text then
      return
    end
    local name = "gpuasm://report/" .. source
    local buf = vim.fn.bufadd(name)
    vim.bo[buf].buftype = "nofile"
    vim.bo[buf].bufhidden = "wipe"
    vim.bo[buf].swapfile = false
    vim.bo[buf].modifiable = true
    vim.api.nvim_buf_set_lines(buf, 0, -1, false, vim.split(text, "\n", { trimempty = true }))
    vim.bo[buf].modifiable = false
    vim.keymap.set("n", "<CR>", function()
      jump_to(source)
    end, { buffer = buf, desc = "Go to this line of the source" })
    vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buf, desc = "Close the report" })
    if vim.fn.bufwinid(buf) == -1 then
      local window = vim.api.nvim_open_win(buf, true, { split = "right", style = "minimal" })
      vim.wo[window][0].wrap = false
    end
  end)
end

return M
