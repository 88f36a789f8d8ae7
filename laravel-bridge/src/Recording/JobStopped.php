<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Error;

/** What a job that a person has stopped is failed with. The extension makes it, at the line where the job was. */
final class JobStopped extends Error {}
