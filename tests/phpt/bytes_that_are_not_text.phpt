--TEST--
Bytes that are not UTF-8 are counted, wherever they are
--FILE--
<?php
require __DIR__ . '/native.inc';
configure();
queen_monitor_attempt_started(1, "c\xff", "q\xfe\0", "{\"job\":\"Job\xfd@handle\",\"uuid\":\"\xfc\"}", PHP_INT_MAX, PHP_INT_MAX);
var_dump(queen_monitor_attempt_ended(1, 8, "E\xff", "f\xff:1", str_repeat("\xff", 10_000)));
queen_monitor_attempt_started(1, '', '', "\xff\xfe", -1, -1);
finish();
showCounts();
echo ask('failures')['groups'][0]['summary'], "\n";
var_dump(queen_monitor_poll(), queen_monitor_first_due_ms("\xff"), queen_monitor_ask("\xff")[0]);
?>
--EXPECT--
bool(true)
(unknown): 1 processed, 0 crashed
Job�: 0 processed, 0 crashed
E�
NULL
NULL
string(7) "invalid"
