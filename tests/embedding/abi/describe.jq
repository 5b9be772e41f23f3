# From clang's syntax tree of the public headers, a line for each fact that a compiled program relies on.
# A struct's fields, in order, give its layout on every platform.

def fields: [.inner[]? | select(.kind == "FieldDecl")];

def describe_struct:
    .name as $name
    | fields
    | (to_entries[] | "field \($name) \(.key) \(.value.name): \(.value.type.qualType)"),
      # One that begins with its own size may grow at the end.
      (select(.[0].name != "size") | "struct \($name) has \(length) fields");

def describe_enum:
    (.name // "int") as $name
    | foreach (.inner[] | select(.kind == "EnumConstantDecl")) as $item (-1;
        ([$item | .. | objects | select(.kind == "ConstantExpr") | .value | tonumber][0]) // (. + 1);
        "constant \($item.name) of \($name) = \(.)");

# The standard headers come first, and end at the marker.
.inner
| .[(map(.name) | index("end_of_standard_headers")) + 1:][]
| if .kind == "FunctionDecl" then "function \(.name) \(.type.qualType)"
  elif .kind == "RecordDecl" then select(.completeDefinition) | describe_struct
  elif .kind == "EnumDecl" then describe_enum
  elif .kind == "TypedefDecl" then "type \(.name) = \(.type.qualType)"
  elif .kind == "VarDecl" then "variable \(.name) \(.type.qualType)"
  else empty
  end
