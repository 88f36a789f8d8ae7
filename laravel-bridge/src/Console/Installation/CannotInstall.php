<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Installation;

use RuntimeException;

/** Why the extension was not installed, for the person at the terminal. */
final class CannotInstall extends RuntimeException {}
