; The Windows setup program, for NSIS 3. It needs no administrator. make.py passes VERSION, OUTPUT and COMPRESSOR.
; Its options: /S for no questions, /NOPATH to leave PATH alone, and last, /D=FOLDER.

Unicode true
Name "Lathe"
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor ${COMPRESSOR}

!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Lathe"
!define EDIT_PATH '"$INSTDIR\lathe.exe" --run-module lathe.system.user_path'
InstallDir "$LOCALAPPDATA\Programs\Lathe"
InstallDirRegKey HKCU "${LISTED}" "InstallLocation"

!include FileFunc.nsh
!include MUI2.nsh
!include Sections.nsh
!include WinVer.nsh
!include x64.nsh

!define MUI_ICON "..\build\lathe.ico"
!define MUI_UNICON "..\build\lathe.ico"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_FINISHPAGE_RUN "$INSTDIR\lathe-window.exe"
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

; A program that is running cannot be opened for writing. Nothing is removed until neither is.
!macro MustBeClosed program
  ${DoWhile} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Lathe is running. Close it, then choose Retry." /SD IDCANCEL IDRETRY +2
    Abort "Lathe is running, so nothing was changed."
  ${Loop}
!macroend

Section "Lathe"
  SectionIn RO
  !insertmacro MustBeClosed lathe.exe
  !insertmacro MustBeClosed lathe-window.exe
  ${If} ${FileExists} "$INSTDIR\lathe.exe"
    RMDir /r "$INSTDIR\_internal" ; an earlier release's libraries must not be loaded beside this one's
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "..\dist\lathe\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Lathe.lnk" "$INSTDIR\lathe-window.exe"
  WriteRegStr HKCU "${LISTED}" "DisplayName" "Lathe"
  WriteRegStr HKCU "${LISTED}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTED}" "DisplayIcon" "$INSTDIR\lathe-window.exe"
  WriteRegStr HKCU "${LISTED}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${LISTED}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTED}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTED}" "NoModify" 1
  WriteRegDWORD HKCU "${LISTED}" "NoRepair" 1
SectionEnd

Section "Add the lathe command to PATH" OnPath
  nsExec::ExecToLog '${EDIT_PATH} add' ; not here, since NSIS cuts a string at 1,024 characters
  Pop $0
SectionEnd

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "Lathe needs 64-bit Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/NOPATH" $1
  ${IfNot} ${Errors}
    !insertmacro UnselectSection ${OnPath}
  ${EndIf}
FunctionEnd

; Only what was installed goes: the folder may be one that holds the user's own files.
Section "Uninstall"
  !insertmacro MustBeClosed lathe.exe
  !insertmacro MustBeClosed lathe-window.exe
  nsExec::ExecToLog '${EDIT_PATH} remove'
  Pop $0
  RMDir /r "$INSTDIR\_internal"
  Delete "$INSTDIR\lathe.exe"
  Delete "$INSTDIR\lathe-window.exe"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Lathe.lnk"
  DeleteRegKey HKCU "${LISTED}"
SectionEnd
