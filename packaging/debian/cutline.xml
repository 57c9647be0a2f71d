<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{project_type}">
    <comment>Cutline project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="cutline"/>
    <glob pattern="*.cutline"/>
  </mime-type>
</mime-info>
