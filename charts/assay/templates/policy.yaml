{{- include "assay.files" (dict "root" . "folder" "policy") }}
