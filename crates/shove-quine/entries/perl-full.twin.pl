# The readable twin of the perl-full entry, and an entry itself. Each piece of the  #
# golfed block is quoted, after "=", above the code that does the same job.         #
#                                                                                   #
# It is a counting sort in two passes over the file, a line at a time. The first    #
# counts, in each row or column, the cells that the shove puts first. The second    #
# writes that many of them, and then the other kind. So the time is linear, and the #
# memory is one line and one count for each row or column.                          #
#                                                                                   #
# A tile and an empty cell differ in one digit, the marker. In the golfed block it  #
# is the only digit before a letter: a constant that does nothing, before "while".  #
# Here it is this one: marker=0                                                     #
                                                                                    #
# = $d=getc;                                                                        #
# One character is all that it waits for.                                           #
my $direction = getc;                                                               #
my @counts;                                                                         #
                                                                                    #
# = for$p(2,-2){                                                                    #
for my $modulus (2, -2) {                                                           #
    # = $^Ix=@ARGV=$0;                                                              #
    # Edit this very file in place: Perl writes a new file, and then renames it.    #
    # Repeating an undefined $^I gives the empty string, which asks for no backup.  #
    @ARGV = $0;                                                                     #
    $^I = '';                                                                       #
                                                                                    #
    # = s/\d\B/.../ge,print,0while<>}                                               #
    while (<>) {                                                                    #
        s/marker=\K\d/next_marker($&, pos, $modulus)/ge;                            #
        print;                                                                      #
    }                                                                               #
}                                                                                   #
                                                                                    #
sub next_marker {                                                                   #
    my ($marker, $column, $modulus) = @_;                                           #
                                                                                    #
    # = $c[$d>2?$.:pos]                                                             #
    # Left and right sort each row, and up and down each column.                    #
    my $lane = $direction > 2 ? $. : $column;                                       #
                                                                                    #
    # = (...-=($&+$d)%$p)                                                           #
    # Up and left are odd, and put the tiles (0) first. Down and right put the      #
    # empty cells (1) first. So the sum is odd just for a cell that goes first,     #
    # and its remainder, which has the sign of the modulus, is 1 or -1.             #
    $counts[$lane] -= ($marker + $direction) % $modulus;                            #
                                                                                    #
    # = <1^$d&1                                                                     #
    # In the first pass no count is positive, so every cell is written as one that  #
    # goes first. In the second, every cell therefore adds 1 to its count, which    #
    # turns positive once all that really go first have been written.               #
    my $goes_first = $counts[$lane] < 1;                                            #
    return $goes_first ^ $direction & 1;                                            #
}                                                                                   #
                                                                                    #
# = __END__                                                                         #
# Perl reads no further, so only the first block is ever compiled. In this twin,    #
# the "#" that ends each line hides the copies to the right.                        #
__END__                                                                             #
