local this_file = assert(vim.uv.fs_realpath(debug.getinfo(1, "S").source:sub(2)))
local plugin = vim.fs.normalize(this_file .. "/../../..")

return {
  languages = plugin .. "/languages.json",
  grammars = vim.fs.normalize(plugin .. "/../../grammars"),
  ---A runtime folder that holds the compiled parsers and their queries.
  built = vim.fn.stdpath("cache") .. "/gpuasm",
}
