; Later patterns override earlier ones.

(identifier) @variable
(label) @label
(local_label) @label
(mnemonic) @function
(directive_name) @keyword.directive
(number) @number
(float) @number.float
(character) @character
(string) @string
(operator) @operator
(comment) @comment
(listing_note) @comment
(metadata_text) @string.special

[(register) (register_range)] @variable.builtin

((identifier) @variable.builtin
  (#any-of? @variable.builtin
    "vcc" "vcc_lo" "vcc_hi" "exec" "exec_lo" "exec_hi" "m0" "scc" "null" "off"
    "flat_scratch" "flat_scratch_lo" "flat_scratch_hi" "xnack_mask"))

(modifier . (identifier) @property)
(keyword_argument . (identifier) @variable.parameter)
(call . (identifier) @function.builtin)

; Synchronisation stands out from the work.
((mnemonic) @keyword
  (#match? @keyword "^(s_wait|s_nop|v_nop|s_barrier|s_delay_alu|s_clause)"))

((mnemonic) @keyword.conditional
  (#match? @keyword.conditional "^s_(c?branch|set_?pc|swap_?pc|call|endpgm)"))

["," ":" "::"] @punctuation.delimiter
["(" ")" "{" "}"] @punctuation.bracket
(list ["[" "]"] @punctuation.bracket)
"=" @operator
