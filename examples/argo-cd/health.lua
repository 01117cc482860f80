-- The health of a ReviewRun. Without it, Argo CD takes every run for a success at once.
local status = obj.status or {}
if status.observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing", message = "Waiting for Assay" }
end

local health = { status = "Progressing", message = "" }
for _, condition in ipairs(status.conditions or {}) do
  if condition.type == "Ready" then
    health.message = condition.message
  end
end

if status.phase == "Succeeded" then
  health.status = "Healthy"
elseif status.phase == "Failed" or status.phase == "Cancelled" then
  health.status = "Degraded"
elseif status.phase == "AwaitingApproval" or status.reason == "Suspended" then
  health.status = "Suspended"
end
return health
