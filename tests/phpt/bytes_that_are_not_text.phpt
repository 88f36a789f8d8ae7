--TEST--
Bytes that are not UTF-8 are counted, wherever they are
--FILE--
<?php
require __DIR__ . '/native.inc';
configure();
eval("class E\xff extends Exception { protected string \$file = 'f\xff'; }");
$event = beginJob(new PlainJob("{\"job\":\"Job\xfd@handle\",\"uuid\":\"\xfc\"}", "q\xfe\0", "c\xff", PHP_INT_MAX));
endJob($event, new ("E\xff")(str_repeat("\xff", 10_000)));
endJob(beginJob(new PlainJob("\xff\xfe", '', '', -1)));
showCounts();
echo ask('failures')['groups'][0]['summary'], "\n";
var_dump(queen_monitor_poll(), queen_monitor_first_due_ms("\xff"), queen_monitor_ask("\xff")[0]);
?>
--EXPECT--
(unknown): 1 processed, 0 crashed
Job�: 0 processed, 0 crashed
E�
NULL
NULL
string(7) "invalid"
