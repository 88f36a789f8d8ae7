<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use RuntimeException;

/** A setting that has no default to fall back on. The message names it and the cure, and never a secret. */
final class InvalidSetting extends RuntimeException {}
