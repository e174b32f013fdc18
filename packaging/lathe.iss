; The Windows installer, for Inno Setup 6.3 or later. make.py passes Version. It needs no administrator.

[Setup]
AppId=Lathe
AppName=Lathe
AppVersion={#Version}
SourceDir=..
DefaultDirName={autopf}\Lathe
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
SetupIconFile=build\lathe.ico
UninstallDisplayIcon={app}\lathe-window.exe
ChangesEnvironment=yes
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: path; Description: "Add the lathe command to PATH"

[InstallDelete]
; An earlier release's libraries must not be loaded beside this one's.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "dist\lathe\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Lathe"; Filename: "{app}\lathe-window.exe"

[Run]
Filename: "{app}\lathe-window.exe"; Description: "Open Lathe"; Flags: nowait postinstall skipifsilent

[Code]
procedure SetOnPath(Wanted: Boolean);
var
  Path, Entry: String;
begin
  if not RegQueryStringValue(HKCU, 'Environment', 'Path', Path) then
    Path := '';
  Entry := ExpandConstant('{app}') + ';';
  Path := ';' + Path + ';';
  StringChangeEx(Path, ';' + Entry, ';', True);
  if Wanted then
    Path := Path + Entry;
  StringChangeEx(Path, ';;', ';', True);
  RegWriteExpandStringValue(HKCU, 'Environment', 'Path', Copy(Path, 2, Length(Path) - 2));
end;

procedure CurStepChanged(Step: TSetupStep);
begin
  if (Step = ssPostInstall) and WizardIsTaskSelected('path') then
    SetOnPath(True);
end;

procedure CurUninstallStepChanged(Step: TUninstallStep);
begin
  if Step = usPostUninstall then
    SetOnPath(False);
end;
