# wish widgets.tcl OUTPUT PROGRAM ARGUMENTS...: runs a Tk program, and lists its visible words with their boxes.
set ::output [lindex $argv 0]
set argv0 [lindex $argv 1]
set argv [lrange $argv 2 end]
set argc [llength $argv]

proc note {widget text x y width height} {
    set seen [expr {$x >= 0 && $y >= 0 && $x + $width <= [winfo width $widget] && $y + $height <= [winfo height $widget]}]
    set place "[expr {[winfo rootx $widget] + $x}] [expr {[winfo rooty $widget] + $y}] $width $height"
    foreach word [regexp -all -inline {\S+} $text] {puts $::file "$seen $place $word"}
}

proc walk {widget} {
    if {![winfo viewable $widget]} return
    switch -glob [winfo class $widget] {
        Text {
            set at [$widget index @0,0]
            while {[set at [$widget search -count size -regexp {\S+} $at [$widget index @9999,9999]]] ne ""} {
                set end [$widget index "$at + $size chars"]
                lassign [$widget bbox $at] x y - height
                lassign [$widget bbox "$end - 1 chars"] last row width
                if {$y ne "" && $row eq $y} {note $widget [$widget get $at $end] $x $y [expr {$last + $width + 4 - $x}] [expr {$height + 4}]}
                set at $end
            }
        }
        Canvas {
            foreach item [$widget find all] {
                if {[$widget type $item] ne "text" || [$widget bbox $item] eq ""} continue
                lassign [$widget bbox $item] left top right bottom
                set top [expr {int($top - [$widget canvasy 0])}]
                set height [font metrics [$widget itemcget $item -font] -linespace]
                note $widget [$widget itemcget $item -text] $left $top [expr {$right - $left}] $height
            }
        }
        *Label - *utton {
            if {[$widget cget -image] eq ""} {note $widget [$widget cget -text] 0 0 [winfo width $widget] [winfo height $widget]}
        }
    }
    foreach child [winfo children $widget] {walk $child}
}

after 12000 {
    set ::file [open $::output.part w]
    fconfigure $::file -encoding utf-8
    walk .
    close $::file
    file rename $::output.part $::output
}
source $argv0
