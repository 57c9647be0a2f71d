; The Windows setup program. packaging/windows.py supplies the definitions.
Target ${STUB}
SetCompressor /SOLID lzma
SetCompressorDictSize 32 ; wide enough to see that the two programs are nearly the same
RequestExecutionLevel user
ManifestDPIAware true

!include FileFunc.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh
!include "${TABLES}"

!define PROGRAM "$INSTDIR\Cutline.exe"
!define CLASSES "Software\Classes"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Cutline"

Name "Cutline"
OutFile "${SETUP}"
BrandingText "Cutline ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\Cutline"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
AllowSkipFiles off

VIProductVersion "${VERSION}.0"
VIAddVersionKey CompanyName "${PUBLISHER}"
VIAddVersionKey FileDescription "Cutline setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "${PUBLISHER}, MIT licence"
VIAddVersionKey ProductName "Cutline"
VIAddVersionKey ProductVersion "${VERSION}"

!ifdef SIGN
  !finalize `${SIGN} "%1"` = 0
  !uninstfinalize `${SIGN} "%1"` = 0
!endif

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PANEL}"
!define MUI_WELCOMEPAGE_TITLE "Install Cutline ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "${SUMMARY}$\n$\nCutline will be installed for you alone and added to the Start menu. \
  It needs no administrator's rights and no network.$\n$\nIf you have another version, this one takes its place. \
  Your projects and settings are kept."
!define MUI_FINISHPAGE_TITLE "Cutline is ready"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_FINISHPAGE_RUN_TEXT "Start Cutline now"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Cutline will be removed. Your projects, reports and settings will be kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse STATUS
  SetErrorLevel ${STATUS}
  Quit
!macroend

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "$INSTDIR\${FILE}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
      "Cutline is running. Save your work and close it, then choose Retry." /SD IDCANCEL IDRETRY`
      !insertmacro Refuse 2
    ${EndIf}
  ${Loop}
!macroend

; Only what setup put there: the user's own files in the same folder stay.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "Cutline.exe"
  !insertmacro WaitUntilClosed "cutline-cli.exe"
  RMDir /r "$INSTDIR\${CONTENTS}"
  Delete "${PROGRAM}"
  Delete "$INSTDIR\cutline-cli.exe"
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\${NOTICES}"
!macroend

!macro AddFileType NAME DESCRIPTION
  WriteRegStr HKCU "${CLASSES}\${NAME}" "" "${DESCRIPTION}"
  WriteRegStr HKCU "${CLASSES}\${NAME}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\${NAME}\shell\open\command" "" '"${PROGRAM}" "%1"'
!macroend

; This adds Cutline to "Open with", and leaves the program that a double click starts as it is.
!macro OfferToOpen EXTENSION
  WriteRegStr HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids" "Cutline.Table" ""
!macroend

!macro WithdrawOffer EXTENSION
  DeleteRegValue HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids" "Cutline.Table"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${EXTENSION}"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "Cutline needs 64-bit Windows 10 or 11." /SD IDOK
    !insertmacro Refuse 3
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram ; an upgrade must leave no file of the old version behind
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  SetOutPath "$DOCUMENTS" ; the folder that the shortcut starts in
  CreateShortcut "$SMPROGRAMS\Cutline.lnk" "${PROGRAM}" "" "" 0 SW_SHOWNORMAL "" "${SUMMARY}"

  !insertmacro AddFileType "Cutline.Project" "Cutline project"
  !insertmacro AddFileType "Cutline.Table" "Table"
  WriteRegStr HKCU "${CLASSES}\.cutline" "" "Cutline.Project"
  !insertmacro ForEachTable OfferToOpen
  ${RefreshShellIcons}

  WriteRegStr HKCU "${ENTRY}" DisplayName "Cutline"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${ENTRY}" Publisher "${PUBLISHER}"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Cutline.lnk"
  !insertmacro ForEachTable WithdrawOffer
  DeleteRegKey HKCU "${CLASSES}\.cutline"
  DeleteRegKey HKCU "${CLASSES}\Cutline.Project"
  DeleteRegKey HKCU "${CLASSES}\Cutline.Table"
  DeleteRegKey HKCU "${ENTRY}"
  ${RefreshShellIcons}
SectionEnd
