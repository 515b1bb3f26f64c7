$/=<>;@q=$m=$_=<>;$L-=$R=/
/;$U-=$D="@+";($_^$m)=~n?@q=print$$_:s%\w%for$k(U,D,L,R){$j=pos;$v=vec$_,$j+=$$k,8until$v>42;substr$n="$`#$'",$j-$$k,$v/=64,$&x$v;$$n||="$$_$&,$k
".!push@q,$n}%ge for@q