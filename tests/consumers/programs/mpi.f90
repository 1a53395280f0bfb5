! Uses the halo exchange from Fortran, on one rank that is its own neighbour.
program exchanging
  use mpi_f08
  use stridefill
  use stridefill_mpi
  implicit none
  integer, target :: a(3) = [0, 7, 0]
  type(MPI_Comm) :: line
  type(sf_exchange) :: exchange

  call MPI_Init()
  call MPI_Cart_create(MPI_COMM_SELF, 1, [1], [.true.], .false., line)
  call sf_exchange_create(exchange, line)
  call sf_exchange_run(exchange, sf_halo(sf_view(a), 1))
  call sf_exchange_destroy(exchange)
  call MPI_Finalize()
  if (any(a /= 7)) error stop "the ghost cells were not filled"
end program
