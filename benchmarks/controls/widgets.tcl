# wish widgets.tcl OUTPUT SCRIPT PROGRAM: runs a Tk program, and after SCRIPT has opened a dialog in it, lists
# that dialog's controls, one to a line, with tabs between the values.
lassign $argv ::output ::opening argv0
set argv {}
set argc 0

proc label_of {widget} {
    set place [grid info $widget]
    set siblings [pack slaves [winfo parent $widget]]
    set before [lindex $siblings [lsearch $siblings $widget]-1]
    if {$place ne "" && [dict get $place -column] > 0} {
        set column [expr {[dict get $place -column] - 1}]
        set before [lindex [grid slaves [dict get $place -in] -row [dict get $place -row] -column $column] 0]
    }
    if {$before ne "" && [string match *Label [winfo class $before]]} {return [$before cget -text]}
}

proc walk {widget} {
    if {![winfo viewable $widget]} return
    set role [switch -glob [winfo class $widget] {
        *Checkbutton {list checkbox} *Radiobutton {list radio} *Menubutton - TCombobox {list combobox}
        *Button {list button} *Entry - *Spinbox {list textbox}
    }]
    if {$role ne ""} {
        set checked ""
        set label [label_of $widget]
        if {$role in {checkbox radio}} {
            upvar #0 [$widget cget -variable] value
            set on [$widget cget [expr {$role eq "radio" ? "-value" : "-onvalue"}]]
            if {[info exists value]} {set checked [expr {$value eq $on}]}
            set label [$widget cget -text]
        }
        if {[catch {$widget instate disabled} off]} {set off [expr {[$widget cget -state] eq "disabled"}]}
        set box [lmap side {rootx rooty width height} {winfo $side $widget}]
        puts $::file [join [list $role {*}$box $off $checked $label] \t]
    }
    foreach child [winfo children $widget] {walk $child}
}

after 3000 $::opening
after 7000 {
    set ::file [open $::output.part w]
    set top [lindex [wm stackorder .] end]
    puts $::file [join [lmap side {rootx rooty width height} {winfo $side $top}] \t]
    walk $top
    close $::file
    file rename $::output.part $::output
}
source $argv0
