# The readable twin of seals.pl: the same steps in the same order, and the same answers.
# Each piece of the golfed program is quoted, after "=", above the code that does its job.
#
# A position is the whole map as one string, line ends and all, so a step is a distance in that
# string. The search is breadth-first. Positions are finite in number and none is ever left out, so
# a map that has an answer gets it, given time and memory. No pattern has a count or a repeat, so
# Perl's limits on those put none on the width.

use strict;
use warnings;

# = $/=<>;@q=$m=$_=<>;
# The header is not needed. The golfed program makes it the line separator: it never comes again,
# so the next read takes all the rest.
my (undef, @rows) = <>;
my $start = join '', @rows;
my @queue = $start;

# = $L-=$R=/\n/;$U-=$D="@+";
# Finding the first newline gives 1, and the match ends one row from the start. Each step is kept in
# the variable that its letter names.
my $row = length $rows[0];
my %step = (U => -$row, D => $row, L => -1, R => 1);

# The golfed program has no table: the moves to a position are in the variable that it names.
my %moves_to = ($start => '');

# = for@q
# The golfed loop walks the queue while it grows.
while (my $position = shift @queue) {
    # = ($_^$m)=~n?@q=print$$_:
    # "D" xor "*" is "n", which no other two symbols make. The transmitter is looked up in the first
    # map, since a seal that rests on it rubs it out of the later ones. Cutting the queue short ends
    # the golfed loop.
    if (($position ^ $start) =~ /n/) {
        print $moves_to{$position};
        last;
    }

    # = s%\w%for$k(U,D,L,R){...}%ge
    # A substitution is the shortest loop over the seals. Its result is not used.
    while ($position =~ /([a-zD])/g) {
        my ($seal, $cell) = ($1, $-[0]);
        for my $direction (qw(U D L R)) {
            my $next = slide($position, $cell, $step{$direction});

            # = $$n||="$$_$&,$k\n".!push@q,$n
            # The start has no moves, so it counts as new once more. That can put a move that
            # changes nothing at the head of the answer, which is otherwise a shortest one.
            next if $moves_to{$next};
            $moves_to{$next} = "$moves_to{$position}$seal,$direction\n";
            push @queue, $next;
        }
    }
}

# The position after the seal on the cell $from has moved.
sub slide {
    my ($position, $from, $step) = @_;

    # = $j=pos;$v=vec$_,$j+=$$k,8until$v>42;
    # In ASCII, ice and the transmitter come before the sea, and the sea before every seal.
    my $obstacle = $from + $step;
    $obstacle += $step while substr($position, $obstacle, 1) =~ /[#*]/;

    # = substr$n="$`#$'",$j-$$k,$v/=64,$&x$v;
    # A seal that meets the sea is not put back. One that is blocked at once returns to its cell.
    # Divided by 64 and rounded down, the sea is 0 and a seal is 1: the number of cells to replace.
    # That also leaves $v small enough to start the next slide.
    my $seal = substr $position, $from, 1, '#';
    substr $position, $obstacle - $step, 1, $seal if substr($position, $obstacle, 1) ne '.';
    return $position;
}
