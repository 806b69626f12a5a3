for _, case in ipairs(require "combinations") do
  test(case.name, case.body)
end
