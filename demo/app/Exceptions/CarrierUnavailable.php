<?php

declare(strict_types=1);

namespace App\Exceptions;

use RuntimeException;

final class CarrierUnavailable extends RuntimeException {}
