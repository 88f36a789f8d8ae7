<?php

declare(strict_types=1);

use Illuminate\Support\Facades\Schedule;

// Once a minute is usual. This is quicker, so that there is soon something to see.
Schedule::command('queen:check')->everyFifteenSeconds();
