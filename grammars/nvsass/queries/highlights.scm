(comment) @comment
(comment_block) @comment
(heading) @comment
(annotation) @comment

(function_header) @function
(label) @label
(reference) @label
(block_header (identifier) @label)

(control) @attribute
(guard) @keyword.conditional
(mnemonic) @keyword
(modifier) @keyword.modifier

(register) @variable.builtin
(special_register) @constant.builtin
(scoreboard) @attribute
(operand (identifier) @variable)
(brackets (identifier) @variable)
(name_pattern) @variable
(definition) @constant
[(number) (number_range) (expression) (set)] @number

(directive_name) @keyword.directive
(arguments) @string
(tag) @tag
(embedded_code) @string.special

["+" "-" "*" "!" "~" "|" "=" "->" (mapping_kind)] @operator
["[" "]" "(" ")" "{" "}"] @punctuation.bracket
["," ";"] @punctuation.delimiter
