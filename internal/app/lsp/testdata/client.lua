-- Runs in headless Neovim as "nvim -l client.lua EXECUTABLE FLAG...". Each line of standard input is a JSON array: the
-- name of a function of `editor`, and its arguments. Each line of standard output is {result} or {error}.
local timeout = 120000
vim.o.hidden, vim.o.swapfile, vim.o.backup = true, false, false
vim.lsp.config('rulebook', {
  cmd = { arg[1], 'lsp', unpack(arg, 2) },
  cmd_env = { RULEBOOK_TEST_MAIN = '1' },
  flags = { debounce_text_changes = 0 },
})

local editor = {}
local client

local function waitUntil(description, condition)
  assert(vim.wait(timeout, condition, 5), 'timed out waiting for ' .. description)
end

-- Returns the zero-based row and byte column of the ‸ in context, which must occur in the buffer.
local function findCursor(context)
  local before, after = context:match('^(.-)‸(.*)$')
  local text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')
  local start = assert(text:find(before .. after, 1, true), 'the buffer does not contain ' .. context)
  local prefix = text:sub(1, start - 1 + #before)
  return select(2, prefix:gsub('\n', '')), #prefix:match('[^\n]*$')
end

local function request(method, params)
  local response = assert(client:request_sync(method, params, timeout, 0))
  if response.err then error(response.err.message, 0) end
  return response.result
end

local function makePositionParams(context)
  local row, column = findCursor(context)
  vim.wo.virtualedit = 'onemore'
  vim.api.nvim_win_set_cursor(0, { row + 1, column })
  return vim.lsp.util.make_position_params(0, client.offset_encoding)
end

local function makeDocumentParams() return { textDocument = vim.lsp.util.make_text_document_params(0) } end

-- Formats each location as "file:line:text from its start".
local function formatLocations(locations)
  return vim.tbl_map(function(item)
    return ('%s:%d:%s'):format(vim.fs.basename(item.filename), item.lnum, item.text:sub(item.col))
  end, vim.lsp.util.locations_to_items(locations, client.offset_encoding))
end

function editor.open(path)
  vim.cmd.edit(vim.fn.fnameescape(path))
  local config = vim.tbl_extend('force', vim.lsp.config.rulebook, { root_dir = vim.fn.getcwd() })
  client = vim.lsp.get_client_by_id(assert(vim.lsp.start(config)))
  waitUntil('the server to start', function() return client.initialized and client.attached_buffers[vim.fn.bufnr()] end)
end

function editor.getText() return { table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n') } end

function editor.replace(old, new)
  local row, column = findCursor('‸' .. old)
  local endRow, endColumn = findCursor(old .. '‸')
  vim.api.nvim_buf_set_text(0, row, column, endRow, endColumn, vim.split(new, '\n'))
end

function editor.save() vim.cmd('silent write') end

-- Returns the diagnostics that Neovim shows, as "file:«marked text» message".
function editor.listDiagnostics()
  return vim.tbl_map(function(d)
    vim.fn.bufload(d.bufnr)
    local marked = vim.api.nvim_buf_get_text(d.bufnr, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
    return ('%s:«%s» %s'):format(vim.fs.basename(vim.fn.bufname(d.bufnr)), marked, d.message)
  end, vim.diagnostic.get())
end

-- Waits until a diagnostic contains text or, if that is "", until there is none.
function editor.waitForDiagnostic(text)
  local listing
  local isFound = vim.wait(timeout, function()
    local ok, diagnostics = pcall(editor.listDiagnostics) -- Outdated ones may be outside the buffer.
    listing = ok and table.concat(diagnostics, '\n') or diagnostics
    return ok and (text == '' and listing == '' or text ~= '' and listing:find(text, 1, true) ~= nil)
  end, 5)
  assert(isFound, ('timed out waiting for the diagnostic %q; there are:\n%s'):format(text, listing))
end

-- Returns the buffer with each hint inserted as ⟨label⟩.
function editor.showHints()
  local lines, params = vim.api.nvim_buf_get_lines(0, 0, -1, true), makeDocumentParams()
  params.range = { start = { line = 0, character = 0 }, ['end'] = { line = #lines, character = 0 } }
  for hint in vim.iter(request('textDocument/inlayHint', params)):rev() do
    local line = lines[hint.position.line + 1]
    local column = vim.str_byteindex(line, client.offset_encoding, hint.position.character)
    lines[hint.position.line + 1] = line:sub(1, column) .. '⟨' .. hint.label .. '⟩' .. line:sub(column + 1)
  end
  return { table.concat(lines, '\n') }
end

function editor.hover(context)
  local result = request('textDocument/hover', makePositionParams(context))
  return { result and result.contents.value or nil }
end

function editor.listCompletions(context)
  return vim.tbl_map(function(item) return item.label .. ' → ' .. (item.detail or '') end,
    request('textDocument/completion', makePositionParams(context)))
end

function editor.acceptCompletion(context, label)
  local items = request('textDocument/completion', makePositionParams(context))
  local item = assert(vim.iter(items):find(function(item) return item.label == label end), 'no completion ' .. label)
  vim.lsp.util.apply_text_edits({ item.textEdit }, vim.fn.bufnr(), client.offset_encoding)
end

function editor.findDefinitions(context)
  return formatLocations(request('textDocument/definition', makePositionParams(context)))
end

function editor.findReferences(context)
  local params = vim.tbl_extend('force', makePositionParams(context), { context = { includeDeclaration = false } })
  return formatLocations(request('textDocument/references', params))
end

local function requestCodeActions(context)
  local position, params = makePositionParams(context).position, makeDocumentParams()
  params.range, params.context = { start = position, ['end'] = position }, { diagnostics = {} }
  return request('textDocument/codeAction', params)
end

function editor.listCodeActions(context)
  return vim.tbl_map(function(action) return action.title end, requestCodeActions(context))
end

function editor.applyCodeAction(context, title)
  local actions = requestCodeActions(context)
  local action = vim.iter(actions):find(function(action) return vim.startswith(action.title, title) end)
  assert(action, ('no action %q among %s'):format(title, vim.inspect(editor.listCodeActions(context))))
  if action.edit then
    vim.lsp.util.apply_workspace_edit(action.edit, client.offset_encoding)
  else
    request('workspace/executeCommand', action.command)
  end
end

-- Returns each symbol's name, followed by its children in parentheses.
function editor.listSymbols()
  local function format(symbols)
    return vim.tbl_map(function(symbol)
      return symbol.name .. (symbol.children and '(' .. table.concat(format(symbol.children), ', ') .. ')' or '')
    end, symbols)
  end
  return format(request('textDocument/documentSymbol', makeDocumentParams()))
end

function editor.findWorkspaceSymbols(query)
  local symbols = request('workspace/symbol', { query = query })
  return formatLocations(vim.tbl_map(function(symbol) return symbol.location end, symbols))
end

for line in io.lines() do
  local call = vim.json.decode(line)
  local ok, result = pcall(editor[call[1]], unpack(call, 2))
  io.stdout:write(vim.json.encode(ok and { result = result or {} } or { error = result }), '\n')
  io.stdout:flush()
end
if client then
  client:stop()
  vim.wait(timeout, function() return client.rpc.is_closing() end, 5)
end
