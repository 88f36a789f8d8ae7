<?php

declare(strict_types=1);

require 'PHPUnit/Autoload.php';

exit((new PHPUnit\TextUI\Application())->run($_SERVER['argv']));
