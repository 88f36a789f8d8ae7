<?php

declare(strict_types=1);

// Commands and the schedule go here.
