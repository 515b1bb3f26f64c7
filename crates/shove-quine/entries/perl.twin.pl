# The readable twin of the Perl entry, and an entry itself. Each piece of the    #
# golfed block is quoted, after "=", above the code that does the same job.      #
#                                                                                #
# A tile and an empty cell differ only in the case of some letters: one bit a    #
# letter, set in the tile. So bitwise operators on whole strings move tiles      #
# about and leave the rest alone, and nothing has to find where a tile is.       #
#                                                                                #
# One pass moves each tile that has an empty cell ahead of it by one cell (the   #
# traffic automaton, rule 184), and N - 1 passes settle a lane of N cells. The   #
# golfed entry has no loop over the passes and no exit: all its blocks run, and  #
# each makes one pass over the file. Here the "#" that ends each line hides the  #
# copies to the right, so the top left block makes all the passes, and exits.    #
{                                                                                #
    my $cell = 'tile';                                                           #
    my ($width, $height) = (82, 68);                                             #
                                                                                 #
    # = $d||=getc                                                                #
    # Only the first block reads, and one character is all that it waits for.    #
    my $direction = getc;                                                        #
    my $sideways = $direction > 2;                                               #
    my $backwards = $direction & 1;    # up or left                              #
                                                                                 #
    # = $/x=2<(...)                                                              #
    # A lane is what one read returns: a line, or for up and down a paragraph,   #
    # which is the whole file. Its cells are then whole rows of blocks.          #
    $/ = $sideways ? "\n" : '';                                                  #
                                                                                 #
    # = m!.{92}.$/*\W!                                                           #
    # The first cell of a lane. An empty $/ makes ".*" of the pattern's middle,  #
    # which runs on to the newline; otherwise it matches one block's 94 bytes.   #
    my $first_cell = $sideways ? qr/.{$width}/ : qr/(.*\n){$height}/;            #
                                                                                 #
    # = $^Ix=@ARGV=$0                                                            #
    # Edit this very file in place. Repeating an undefined $^I gives the empty   #
    # string, which asks for no backup.                                          #
    @ARGV = $0;                                                                  #
    $^I = '';                                                                    #
                                                                                 #
    # = print ... while<>                                                        #
    while (my $lane = <>) {                                                      #
        # The golfed block keeps the newline on the lane. It starts with ";",    #
        # which has every bit of a newline, so the two pass through & unharmed.  #
        my $newline = $sideways ? chop $lane : '';                               #
                                                                                 #
        for (my $before = ''; $lane ne $before;) {                               #
            $before = $lane;                                                     #
                                                                                 #
            # = $& and $'                                                        #
            # Laid over the lane, $rest puts the next cell on top of each cell.  #
            $lane =~ $first_cell;                                                #
            my ($first, $rest) = ($&, $');                                       #
                                                                                 #
            # = $q=$d&m!...!?$_&$':$'|$_&lc$'                                    #
            # What each pair of neighbours, shoved alone, has in its second      #
            # cell: a tile if both are tiles (up, left), or if either is (down,  #
            # right). "& lc $rest" only cuts the lane to the length of $rest.    #
            my $second = $backwards ? $lane & $rest : $rest | $lane & lc $rest;  #
                                                                                 #
            # = $'^$q^$&.$q                                                      #
            # A cell takes what the pair before it leaves there, and is flipped  #
            # if the pair after it swaps, which is when $second is not $rest.    #
            # No cell swaps on both sides in one pass.                           #
            $lane = ($first . $second) ^ ($second ^ $rest);                      #
        }                                                                        #
        print $lane, $newline;                                                   #
    }                                                                            #
    exit;                                                                        #
}                                                                                #
